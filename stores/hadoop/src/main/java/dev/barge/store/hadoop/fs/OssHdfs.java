package dev.barge.store.hadoop.fs;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Opens OSS-HDFS, which has no public protocol, through the user's JindoSDK. */
record OssHdfs(OssHdfsAddress address, Settings settings, Configuration configuration) {
  private static final String JINDO = "com.aliyun.jindodata.oss.JindoOssFileSystem";

  /** Hadoop's own connector, which sites set for plain OSS. It cannot reach this service. */
  private static final String PLAIN_OSS = "org.apache.hadoop.fs.aliyun.oss.AliyunOSSFileSystem";

  private static final String ID = "accessKeyId";
  private static final String SECRET = "accessKeySecret";
  private static final String TOKEN = "securityToken";

  static Store open(OssHdfsAddress address, Location location, Settings settings)
      throws StoreException {
    return FileSystems.store(
        location,
        settings,
        fileSystems -> {
          OssHdfs service = new OssHdfs(address, settings, fileSystems.configuration());
          service.chooseClass(fileSystems, location);
          service.chooseKeys(location.login());
          // Some versions of the SDK ignore a bucket's endpoint setting; all take it in the URI.
          String name = "oss://" + address.bucket() + "." + address.endpoint();
          return new FsStore(
              fileSystems.adapter(fileSystems.open(URI.create(name + "/"))),
              "oss://" + location.authority() + "/",
              name,
              settings);
        });
  }

  private void chooseClass(FileSystems fileSystems, Location location) throws StoreException {
    String key = FileSystems.classKey("oss");
    String name = configuration.getTrimmed(key, "");
    name = name.isEmpty() || name.equals(PLAIN_OSS) ? JINDO : name;
    if (!fileSystems.hasClass(name)) {
      throw StoreException.invalid(
          location.toString(),
          "is in OSS-HDFS, which only Alibaba's JindoSDK can reach, and "
              + name
              + " was not found. Give --libjars the jindo-sdk and jindo-core jars,"
              + " or put them in HADOOP_CLASSPATH.");
    }
    configuration.set(key, name);
    configuration.setBoolean(key + ".disable.cache", true);
  }

  /** With no keys, the SDK's own providers decide, such as that of an ECS role. */
  private void chooseKeys(Location.@Nullable Login login) throws StoreException {
    if (login != null) {
      use(login.id(), login.secret(), null);
      return;
    }
    Settings.Value id = settings.findCredential(OssHdfsAddress.keys(address.bucket(), ID));
    if (id == null) {
      return;
    }
    String prefix = id.key().substring(0, id.key().length() - ID.length());
    Settings.Value secret = settings.findCredential(List.of(prefix + SECRET));
    Settings.Value token = settings.findCredential(List.of(prefix + TOKEN));
    if (secret == null) {
      throw StoreException.invalid(prefix + SECRET, "must be set beside " + id.key() + ".");
    }
    // A token from a weaker place belongs to another key.
    boolean temporary = token != null && token.origin().compareTo(id.origin()) <= 0;
    use(id.text(), secret.text(), token != null && temporary ? token.text() : null);
  }

  /** Sets them at both levels, so that nothing in the site files can beat them. */
  private void use(String id, String secret, @Nullable String token) {
    settings.secrets().add(secret);
    OssHdfsAddress.keys(address.bucket(), ID).forEach(key -> configuration.set(key, id));
    OssHdfsAddress.keys(address.bucket(), SECRET).forEach(key -> configuration.set(key, secret));
    for (String key : OssHdfsAddress.keys(address.bucket(), TOKEN)) {
      if (token == null) {
        configuration.unset(key);
      } else {
        settings.secrets().add(token);
        configuration.set(key, token);
      }
    }
  }
}
