package dev.barge.acceptance.kerberos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.testkit.HdfsCluster;
import dev.barge.testkit.store.Site;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.security.token.delegation.DelegationTokenIdentifier;
import org.apache.hadoop.hdfs.security.token.delegation.DelegationTokenSecretManager;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenSecretManager;
import org.apache.kerby.kerberos.kerb.client.KrbClient;

/**
 * A KDC and an HDFS that speaks only HTTPS, in a process of their own since Hadoop's login is
 * static. It prints its port, answers a line for each line, and ends with its input.
 */
final class SecuredWebServers {
  static final String HOME = "/user/alice";

  private static final String REALM = "EXAMPLE.COM";
  private static final String SERVICE = "hdfs/localhost@" + REALM;

  private final Path dir;
  private final HdfsCluster hdfs;

  private SecuredWebServers(Path dir, HdfsCluster hdfs) {
    this.dir = dir;
    this.hdfs = hdfs;
  }

  @SuppressWarnings("CatchAndPrintStackTrace") // Standard error is the log.
  public static void main(String[] arguments) {
    PrintStream answers = System.out;
    System.setOut(System.err);
    try {
      Path dir = Path.of(arguments[0]);
      SecuredWebServers servers = new SecuredWebServers(dir, startHdfs(dir, startKdc(dir)));
      answers.println(servers.port());
      BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = requests.readLine(); line != null; line = requests.readLine()) {
        answers.println(servers.answer(line.split(" ", -1)));
      }
    } catch (Throwable e) {
      e.printStackTrace();
    }
    // The servers' threads would keep the process alive.
    Runtime.getRuntime().halt(0);
  }

  /** Leaves krb5.conf and alice's ticket cache in the directory. Returns the servers' keytab. */
  private static String startKdc(Path dir) throws Exception {
    Properties settings = MiniKdc.createConf();
    settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
    MiniKdc kdc = new MiniKdc(settings, dir.resolve("kdc").toFile());
    kdc.start();
    File keytab = dir.resolve("servers.keytab").toFile();
    kdc.createPrincipal(keytab, "hdfs/localhost", "HTTP/localhost");
    String password = UUID.randomUUID().toString();
    kdc.createPrincipal("alice", password);
    Files.copy(kdc.getKrb5conf().toPath(), dir.resolve("krb5.conf"));
    KrbClient client = new KrbClient();
    client.setKdcRealm(REALM);
    client.setKdcHost("127.0.0.1");
    client.setKdcTcpPort(kdc.getPort());
    client.setAllowUdp(false);
    client.init();
    client.storeTicket(
        client.requestTgt("alice@" + REALM, password), dir.resolve("tickets").toFile());
    return keytab.toString();
  }

  private static HdfsCluster startHdfs(Path dir, String keytab) throws IOException {
    Map<String, String> settings = new HashMap<>();
    settings.put("hadoop.security.authentication", "kerberos");
    for (String server : List.of("namenode", "datanode")) {
      settings.put("dfs." + server + ".kerberos.principal", SERVICE);
      settings.put("dfs." + server + ".keytab.file", keytab);
    }
    for (String filter : List.of("dfs.web", "hadoop.http")) {
      settings.put(filter + ".authentication.kerberos.principal", "HTTP/localhost@" + REALM);
      settings.put(filter + ".authentication.kerberos.keytab", keytab);
    }
    settings.put("hadoop.http.authentication.type", "kerberos");
    // With no such file the secret is random, and the user's own is not looked for.
    settings.put("hadoop.http.authentication.signature.secret.file", dir + "/no-secret");
    settings.put("dfs.block.access.token.enable", "true");
    settings.put("dfs.data.transfer.protection", "authentication");
    settings.put("dfs.http.policy", "HTTPS_ONLY");
    settings.put("dfs.namenode.https-address", "127.0.0.1:0");
    settings.put("dfs.datanode.https.address", "127.0.0.1:0");
    Configuration login = new Configuration();
    settings.forEach(login::set);
    UserGroupInformation.setConfiguration(login);
    UserGroupInformation.loginUserFromKeytab(SERVICE, keytab);
    HdfsCluster hdfs = HdfsCluster.start(dir.resolve("hdfs"), settings);
    hdfs.fileSystem().mkdirs(path(HOME));
    hdfs.fileSystem().setPermission(path(HOME), new FsPermission((short) 0700));
    hdfs.fileSystem().setOwner(path(HOME), "alice", null);
    return hdfs;
  }

  private int port() {
    return hdfs.cluster().getNameNode().getHttpsAddress().getPort();
  }

  private Object answer(String[] words) throws Exception {
    return switch (words[0]) {
      case "token" -> issueToken();
      case "tokens" -> tokens().size();
      case "revoke-after" -> revokeAfter(words[1]);
      case "describe" -> describe(words[1]);
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  /** Also leaves it in a token file, as {@code hdfs fetchdt} does. */
  private String issueToken() throws IOException {
    Token<DelegationTokenIdentifier> token =
        new Token<>(new DelegationTokenIdentifier(new Text("alice"), null, null), tokenManager());
    token.setKind(new Text("SWEBHDFS delegation"));
    token.setService(new Text("127.0.0.1:" + port()));
    Credentials credentials = new Credentials();
    credentials.addToken(token.getService(), token);
    credentials.writeTokenStorageFile(path("file://" + dir.resolve("tokens")), new Configuration());
    return token.encodeToUrlString();
  }

  /** Forgets every token once the file exists, and returns how many there were. */
  private int revokeAfter(String file) throws Exception {
    for (int i = 0; i < 3000 && !hdfs.fileSystem().exists(path(file)); i++) {
      Thread.sleep(20);
    }
    int count = tokens().size();
    tokens().clear();
    return count;
  }

  private String describe(String file) throws IOException {
    try (InputStream in = hdfs.fileSystem().open(path(file))) {
      return hdfs.fileSystem().getFileStatus(path(file)).getOwner()
          + " "
          + Site.describe(in.readAllBytes());
    }
  }

  private Map<?, ?> tokens() throws ReflectiveOperationException {
    Field field = AbstractDelegationTokenSecretManager.class.getDeclaredField("currentTokens");
    field.setAccessible(true);
    return (Map<?, ?>) field.get(tokenManager());
  }

  private DelegationTokenSecretManager tokenManager() {
    return org.apache.hadoop.hdfs.server.namenode.NameNodeAdapter.getDtSecretManager(
        hdfs.cluster().getNamesystem());
  }

  private static org.apache.hadoop.fs.Path path(String text) {
    return new org.apache.hadoop.fs.Path(text);
  }
}
