package dev.barge.testkit;

import static dev.barge.testkit.SecuredCluster.REALM;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A realm of MIT Kerberos, with two KDCs on 127.0.0.1 that share its database. */
public final class MitRealm implements AutoCloseable {
  public static final String AES = "aes256-cts-hmac-sha1-96";
  public static final String RC4 = "arcfour-hmac";
  public static final String AES_AND_RC4 = AES + "," + RC4;

  private static final String KDC_CONF =
      """
      [libdefaults]
        allow_rc4 = %3$b
      [kdcdefaults]
        kdc_listen = 127.0.0.1:%2$d
        kdc_tcp_listen = 127.0.0.1:%2$d
      [realms]
        %4$s = {
          database_name = %1$s/principal
          key_stash_file = %1$s/stash
          max_renewable_life = 1d
          default_principal_flags = +preauth
        }
      [logging]
        default = STDERR
      """;

  private final Path home = Programs.homeOrSkip(".tools/krb5", "sbin/krb5kdc");
  private final Path dir;
  private final Kdc current;
  private final Kdc old;
  private final List<Daemon> processes = new ArrayList<>();

  /** {@code krb5Conf} leads clients to this KDC alone. */
  public record Kdc(int port, Path kdcConf, Path krb5Conf) {}

  public MitRealm(Path dir) throws IOException {
    this.dir = Files.createDirectories(dir);
    current = configure("current", /* rc4Sessions= */ false);
    old = configure("old", /* rc4Sessions= */ true);
    run(asAdministrator("sbin/kdb5_util", "create", "-s", "-r", REALM, "-P", "master password"));
    allowSessions("krbtgt/" + REALM, AES_AND_RC4);
    for (Kdc kdc : List.of(current, old)) {
      processes.add(
          Daemon.listening(
              program(kdc, kdc.krb5Conf(), "sbin/krb5kdc", "-n"),
              kdc.port(),
              dir.resolve(kdc.port() + ".log")));
    }
  }

  private Kdc configure(String name, boolean rc4Sessions) throws IOException {
    int port = S3Server.freePort();
    return new Kdc(
        port,
        Files.writeString(
            dir.resolve(name + "-kdc.conf"), KDC_CONF.formatted(dir, port, rc4Sessions, REALM)),
        Files.writeString(
            dir.resolve(name + "-krb5.conf"), SecuredCluster.krb5Conf(port, Duration.ofHours(1))));
  }

  /** On the defaults of release 1.21 and later: it takes RC4 keys, but gives no RC4 session key. */
  public Kdc currentKdc() {
    return current;
  }

  /** It gives RC4 session keys to those who ask for them, as earlier releases do. */
  public Kdc oldKdc() {
    return old;
  }

  /** Makes principals whose only keys are of these types, and returns the keytab that has them. */
  public Path addPrincipals(String keytabName, String types, String... names) throws IOException {
    Path keytab = dir.resolve(keytabName + ".keytab");
    for (String name : names) {
      administer("addprinc -randkey -e " + types + " " + name);
      administer("ktadd -norandkey -k " + keytab + " " + name);
    }
    return keytab;
  }

  /** Says which types of session key a service takes. */
  public void allowSessions(String service, String types) throws IOException {
    administer("setstr " + service + " session_enctypes " + types);
  }

  private void administer(String query) throws IOException {
    run(asAdministrator("sbin/kadmin.local", query.split(" ", -1)));
  }

  /** Where kinit is. */
  public Path programs() {
    return home.resolve("bin");
  }

  public void kinit(Path krb5Conf, String user, Path keytab, Path cache, String... options)
      throws IOException {
    ProcessBuilder kinit = program(current, krb5Conf, "bin/kinit", options);
    kinit.command().addAll(List.of("-k", "-t", keytab.toString(), "-c", "FILE:" + cache, user));
    run(kinit);
  }

  private ProcessBuilder asAdministrator(String name, String... arguments) {
    return program(current, current.krb5Conf(), name, arguments);
  }

  private ProcessBuilder program(Kdc kdc, Path krb5Conf, String name, String... arguments) {
    ProcessBuilder program = new ProcessBuilder(home.resolve(name).toString());
    program.command().addAll(List.of(arguments));
    program.environment().put("KRB5_CONFIG", krb5Conf.toString());
    program.environment().put("KRB5_KDC_PROFILE", kdc.kdcConf().toString());
    program.environment().put("KRB5CCNAME", "MEMORY:");
    return program;
  }

  private static void run(ProcessBuilder program) throws IOException {
    Process process = program.redirectErrorStream(true).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(program.command() + " failed: " + output);
    }
  }

  @Override
  public void close() {
    processes.forEach(Daemon::close);
  }
}
