package dev.barge.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.security.token.delegation.DelegationTokenIdentifier;
import org.apache.hadoop.hdfs.security.token.delegation.DelegationTokenSecretManager;
import org.apache.hadoop.hdfs.server.namenode.NameNodeAdapter;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenSecretManager;

/**
 * The process behind {@link SecuredCluster}. Answers a line for each line, until its input ends.
 */
final class SecuredServers {
  private final HdfsCluster hdfs;
  private final Map<String, Token<DelegationTokenIdentifier>> tokens = new HashMap<>();

  private SecuredServers(HdfsCluster hdfs) {
    this.hdfs = hdfs;
  }

  @SuppressWarnings("CatchAndPrintStackTrace") // Standard error is the log.
  public static void main(String[] arguments) {
    PrintStream answers = System.out;
    System.setOut(System.err);
    try {
      serve(Path.of(arguments[0]), answers);
    } catch (Throwable e) {
      e.printStackTrace();
    }
    // The servers' threads would keep the process alive, and their data is of no further use.
    Runtime.getRuntime().halt(0);
  }

  private static void serve(Path dir, PrintStream answers) throws Exception {
    Properties settings = MiniKdc.createConf();
    settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
    settings.setProperty(MiniKdc.MIN_TICKET_LIFETIME, "1");
    settings.setProperty(MiniKdc.MAX_TICKET_LIFETIME, "3600");
    MiniKdc kdc = new MiniKdc(settings, dir.resolve("kdc").toFile());
    kdc.start();
    File keytab = dir.resolve("hdfs.keytab").toFile();
    kdc.createPrincipal(keytab, "hdfs/localhost", "HTTP/localhost");
    for (String user : List.of("alice", "bob")) {
      kdc.createPrincipal(dir.resolve(user + ".keytab").toFile(), user);
    }
    SecuredServers servers = new SecuredServers(startHdfs(dir, keytab.toString(), Map.of()));
    answers.println(kdc.getPort() + " " + servers.hdfs.uri());
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      servers.obey(line.split("\t", -1));
      answers.println("done");
    }
  }

  /** Turns Kerberos on for this JVM, which is then logged in as the superuser. */
  static HdfsCluster startHdfs(Path dir, String keytab, Map<String, String> more)
      throws IOException {
    Map<String, String> settings = new HashMap<>(SecuredCluster.SITE);
    settings.putAll(more);
    settings.put("dfs.datanode.kerberos.principal", SecuredCluster.SERVICE);
    settings.put("dfs.web.authentication.kerberos.principal", "HTTP/localhost@EXAMPLE.COM");
    settings.put("dfs.namenode.keytab.file", keytab);
    settings.put("dfs.datanode.keytab.file", keytab);
    settings.put("dfs.web.authentication.kerberos.keytab", keytab);
    settings.put("dfs.block.access.token.enable", "true");
    // Spares the web pages a certificate. Data transfers still demand SASL.
    settings.put("ignore.secure.ports.for.testing", "true");
    settings.put("dfs.blocksize", "4m");
    Configuration login = new Configuration();
    settings.forEach(login::set);
    UserGroupInformation.setConfiguration(login);
    UserGroupInformation.loginUserFromKeytab(SecuredCluster.SERVICE, keytab);
    return HdfsCluster.start(dir.resolve("hdfs"), settings);
  }

  private void obey(String[] words) throws IOException, ReflectiveOperationException {
    DistributedFileSystem files = hdfs.fileSystem();
    switch (words[0]) {
      case "mkdir" -> {
        files.mkdirs(path(words[1]), new FsPermission((short) 0700));
        files.setOwner(path(words[1]), words[2], null);
      }
      case "get" -> files.copyToLocalFile(false, path(words[1]), path(words[2]), true);
      case "token" -> issueToken(words[1], words[2], Long.parseLong(words[3]), words[4]);
      case "period" -> setForTokens("tokenRenewInterval", Long.parseLong(words[1]));
      case "cancel" -> tokenManager().cancelToken(tokens.get(words[1]), "hdfs");
      default -> throw new IllegalArgumentException(words[0]);
    }
  }

  private void issueToken(String owner, String file, long lifeMillis, String service)
      throws IOException, ReflectiveOperationException {
    setForTokens("tokenMaxLifetime", lifeMillis);
    Token<DelegationTokenIdentifier> token =
        new Token<>(
            new DelegationTokenIdentifier(new Text(owner), new Text("hdfs"), null), tokenManager());
    token.setService(new Text(service));
    tokens.put(file, token);
    Credentials credentials = new Credentials();
    credentials.addToken(token.getService(), token);
    credentials.writeTokenStorageFile(path("file://" + file), new Configuration());
  }

  /** A NameNode has one life for all tokens, and starting one for each test would be slow. */
  private void setForTokens(String name, long millis) throws ReflectiveOperationException {
    Field field = AbstractDelegationTokenSecretManager.class.getDeclaredField(name);
    field.setAccessible(true);
    field.setLong(tokenManager(), millis);
  }

  private DelegationTokenSecretManager tokenManager() {
    return NameNodeAdapter.getDtSecretManager(hdfs.cluster().getNamesystem());
  }

  private static org.apache.hadoop.fs.Path path(String text) {
    return new org.apache.hadoop.fs.Path(text);
  }
}
