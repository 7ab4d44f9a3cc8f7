package dev.barge.testkit.site;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.barge.store.Settings;
import dev.barge.testkit.MitCluster;
import dev.barge.testkit.SecuredCluster;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The cluster under MIT Kerberos. Only classes with {@link #TAG} may use it. */
public record SharedMitCluster(MitCluster cluster, EncryptionZones zones) {
  /** The build runs these classes in a JVM of their own. */
  public static final String TAG = "secured-jvm";

  private static @Nullable SharedMitCluster shared;

  public static synchronized SharedMitCluster shared() throws IOException {
    if (shared == null) {
      MitCluster cluster =
          MitCluster.start(Servers.directory("mit"), Map.of(EncryptionZones.ALICES, "alice,hdfs"));
      Servers.useAsHdfs(cluster.hdfs());
      shared =
          new SharedMitCluster(
              cluster, EncryptionZones.withKeys(cluster.hdfs(), cluster.keyServer()));
    }
    return shared;
  }

  /** A directory that Barge reaches with the superuser's keytab, copied to {@code home}. */
  public Site site(Path home) throws IOException {
    Map<String, String> login = new HashMap<>(SecuredCluster.SITE);
    login.put(Settings.PRINCIPAL, SecuredCluster.SERVICE);
    login.put(
        Settings.KEYTAB,
        Files.copy(cluster.keytab(), home.resolve("keytab"), REPLACE_EXISTING).toString());
    return new HdfsSite("site-" + UUID.randomUUID()) {
      @Override
      public Map<String, String> settings() {
        return login;
      }
    };
  }
}
