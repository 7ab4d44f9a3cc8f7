package dev.barge.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.testkit.net.LoopbackServer;
import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kerby.KOptions;
import org.apache.kerby.kerberos.kerb.KrbCodec;
import org.apache.kerby.kerberos.kerb.KrbErrorCode;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.client.KrbClient;
import org.apache.kerby.kerberos.kerb.client.KrbConfig;
import org.apache.kerby.kerberos.kerb.client.KrbKdcOption;
import org.apache.kerby.kerberos.kerb.client.KrbOption;
import org.apache.kerby.kerberos.kerb.type.KerberosTime;
import org.apache.kerby.kerberos.kerb.type.base.KrbError;
import org.apache.kerby.kerberos.kerb.type.base.PrincipalName;
import org.apache.kerby.kerberos.kerb.type.ticket.TgtTicket;

/**
 * MiniKdc and a secured HDFS on 127.0.0.1, with the users alice and bob. They run in a process of
 * their own, since Hadoop's login is static.
 */
public final class SecuredCluster implements AutoCloseable {
  public static final String REALM = "EXAMPLE.COM";
  public static final String SERVICE = "hdfs/localhost@" + REALM;

  /** What the site files of a client say. */
  public static final Map<String, String> SITE =
      Map.of(
          "hadoop.security.authentication", "kerberos",
          "hadoop.rpc.protection", "privacy",
          "dfs.data.transfer.protection", "authentication",
          "dfs.namenode.kerberos.principal", SERVICE);

  private final Path dir;
  private final Process process;
  private final BufferedReader answers;
  private final Writer requests;
  private final int kdcPort;
  private final String uri;

  private SecuredCluster(Path dir, Process process) throws IOException {
    this.dir = dir;
    this.process = process;
    this.answers = process.inputReader(UTF_8);
    this.requests = process.outputWriter(UTF_8);
    String[] addresses = answer(answers, dir).split(" ", -1);
    this.kdcPort = Integer.parseInt(addresses[0]);
    this.uri = addresses[1];
  }

  public static SecuredCluster start(Path dir) throws IOException {
    return new SecuredCluster(
        dir,
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + dir,
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                System.getProperty("java.class.path"),
                SecuredServers.class.getName(),
                dir.toString())
            .redirectError(dir.resolve("log").toFile())
            .start());
  }

  private static String answer(BufferedReader answers, Path dir) throws IOException {
    String line = answers.readLine();
    if (line == null) {
      throw new IOException("The secured cluster ended:\n" + Files.readString(dir.resolve("log")));
    }
    return line;
  }

  private synchronized void ask(String... words) throws IOException {
    requests.write(String.join("\t", words) + "\n");
    requests.flush();
    answer(answers, dir);
  }

  /** {@code hdfs://127.0.0.1:PORT}, with no trailing slash. */
  public String uri() {
    return uri;
  }

  public int kdcPort() {
    return kdcPort;
  }

  public Path keytab(String user) {
    return dir.resolve(user + ".keytab");
  }

  /** The text of a krb5.conf that leads only to this port of 127.0.0.1. */
  public static String krb5Conf(int kdcPort, Duration ticketLife) {
    return """
    [libdefaults]
      default_realm = %1$s
      dns_lookup_kdc = false
      dns_lookup_realm = false
      dns_canonicalize_hostname = false
      udp_preference_limit = 1
      ticket_lifetime = %2$d
    [realms]
      %1$s = {
        kdc = 127.0.0.1:%3$d
      }
    """
        .formatted(REALM, ticketLife.toSeconds(), kdcPort);
  }

  /** A krb5.conf for this KDC. */
  public Path krb5Conf() throws IOException {
    Path file = dir.resolve("krb5.conf");
    return Files.exists(file)
        ? file
        : Files.writeString(file, krb5Conf(kdcPort, Duration.ofHours(1)));
  }

  /** Starts a secured YARN on this HDFS. Its servers share the NameNode's principal. */
  public YarnCluster startYarn(Path yarnDir) throws IOException {
    Map<String, String> settings = new HashMap<>(SITE);
    settings.put("fs.defaultFS", uri);
    for (String server :
        List.of("yarn.resourcemanager", "yarn.nodemanager", "mapreduce.jobhistory")) {
      settings.put(server + ".principal", SERVICE);
      settings.put(server + ".keytab", keytab("hdfs").toString());
    }
    return YarnCluster.start(
        yarnDir,
        YarnCluster.Release.HADOOP_3_5,
        settings,
        List.of("-Djava.security.krb5.conf=" + krb5Conf()),
        List.of());
  }

  /** From now on, a token lapses unless it is renewed this often. */
  public void renewTokensEvery(Duration period) throws IOException {
    ask("period", Long.toString(period.toMillis()));
  }

  /** Makes a directory that only its owner may use. */
  public void makePrivateDirectory(String path, String owner) throws IOException {
    ask("mkdir", path, owner);
  }

  /** Copies a tree, hidden files included, with Hadoop's own client. */
  public void download(String path, Path to) throws IOException {
    ask("get", path, to.toString());
  }

  /** Writes a token file, and returns a time by which the token has expired. */
  public Instant fetchToken(String user, Path file, Duration life) throws IOException {
    return fetchToken(user, file, life, URI.create(uri).getAuthority());
  }

  /** The same for the cluster under another name, such as {@code ha-hdfs:NAMESERVICE}. */
  public Instant fetchToken(String user, Path file, Duration life, String service)
      throws IOException {
    ask("token", user + "@" + REALM, file.toString(), Long.toString(life.toMillis()), service);
    return Instant.now().plus(life);
  }

  public void cancelToken(Path file) throws IOException {
    ask("cancel", file.toString());
  }

  /** Writes a ticket cache, and returns when its ticket expires. */
  public Instant kinit(String user, Path cache, Duration life, boolean renewable)
      throws IOException, KrbException {
    KrbClient client = new KrbClient(new KrbConfig());
    client.setKdcHost(LoopbackServer.HOST);
    client.setKdcTcpPort(kdcPort);
    client.setKdcRealm(REALM);
    client.setAllowUdp(false);
    client.init();
    KOptions options = new KOptions();
    options.add(KrbOption.CLIENT_PRINCIPAL, user + "@" + REALM);
    options.add(KrbOption.USE_KEYTAB, true);
    options.add(KrbOption.KEYTAB_FILE, keytab(user).toFile());
    options.add(KrbOption.LIFE_TIME, (int) life.toSeconds());
    options.add(KrbOption.RENEWABLE_TIME, 3600);
    options.add(KrbKdcOption.RENEWABLE_OK, renewable);
    TgtTicket ticket = client.requestTgt(options);
    Files.deleteIfExists(cache);
    client.storeTicket(ticket, cache.toFile());
    return Instant.ofEpochMilli(ticket.getEncKdcRepPart().getEndTime().getTime());
  }

  /** A KDC that answers everything as one does whose clock is an hour ahead. */
  public static LoopbackServer skewedKdc() throws KrbException {
    KrbError error = new KrbError();
    error.setErrorCode(KrbErrorCode.KRB_AP_ERR_SKEW);
    error.setStime(KerberosTime.now().extend(Duration.ofHours(1).toMillis()));
    error.setSusec(0);
    error.setRealm(REALM);
    error.setSname(new PrincipalName("krbtgt/" + REALM));
    byte[] reply = KrbCodec.encode(error);
    return LoopbackServer.start(
        "skewed-kdc",
        (server, socket) -> {
          DataInputStream in = new DataInputStream(socket.getInputStream());
          in.skipNBytes(in.readInt());
          DataOutputStream out = new DataOutputStream(socket.getOutputStream());
          out.writeInt(reply.length);
          out.write(reply);
        });
  }

  @Override
  public void close() throws IOException {
    requests.close();
    process.onExit().join();
  }
}
