package dev.barge.store.s3.osscos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.s3.Service;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.config.Endpoint;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Resolution only: nothing here opens a connection. */
class OssCosSettingsTest {
  private static final String KEYS =
      "OSS_ACCESS_KEY_ID=env OSS_ACCESS_KEY_SECRET=s COSN_SECRET_ID=env COSN_SECRET_KEY=s ";

  private static Service service(String uri) {
    return uri.startsWith("oss") ? new OssService() : new CosService();
  }

  /** Among the words, names in upper case are environment variables. */
  private static Service.Setup configure(String uri, String words) throws StoreException {
    Map<String, String> options =
        new HashMap<>(
            Map.of(
                "fs.cosn.metadata.endpoint",
                "127.0.0.1:1",
                "fs.oss.metadata.endpoint",
                "127.0.0.1:1"));
    Map<String, String> environment = new HashMap<>();
    for (String word : words.strip().split(" +", -1)) {
      String[] pair = word.split("=", 2);
      (Character.isUpperCase(word.charAt(0)) ? environment : options).put(pair[0], pair[1]);
    }
    Secrets secrets = new Secrets();
    return service(uri)
        .configure(
            Location.parse(uri, secrets), new Settings(Map.of(), options, environment, secrets));
  }

  @ParameterizedTest
  @CsvSource({
    "oss://abc.oss-cn-beijing.aliyuncs.com/, fs.oss.bucket.abc.endpoint=x fs.oss.region=cn-hangzhou, https://abc.oss-cn-beijing.aliyuncs.com, cn-beijing",
    "oss://abc/, fs.oss.endpoint=x fs.oss.bucket.abc.endpoint=oss-ap-southeast-1-internal.aliyuncs.com, https://abc.oss-ap-southeast-1-internal.aliyuncs.com, ap-southeast-1",
    "oss://abc/, fs.oss.region=oss-us-west-1, https://abc.oss-us-west-1.aliyuncs.com, us-west-1",
    "oss://abc/, fs.jfs.cache.oss-endpoint=cn-qingdao.oss.aliyuncs.com, https://abc.cn-qingdao.oss.aliyuncs.com, cn-qingdao",
    "oss://abc/, fs.jfs.cache.oss.endpoint=oss-accelerate.aliyuncs.com OSS_REGION=cn-beijing, https://abc.oss-accelerate.aliyuncs.com, cn-beijing",
    "oss://abc.oss-cn-hzjbp-a-internal.aliyuncs.com/, fs.oss.bucket.abc.region=cn-hangzhou-finance fs.oss.connection.secure.enabled=false, http://abc.oss-cn-hzjbp-a-internal.aliyuncs.com, cn-hangzhou-finance",
    "cosn://abc-1250000000/, fs.cosn.bucket.region=ap-beijing, https://abc-1250000000.cos.ap-beijing.myqcloud.com, ''",
    "cosn://abc/, fs.cosn.userinfo.region=ap-beijing fs.cosn.userinfo.appid=1250000000, https://abc-1250000000.cos.ap-beijing.myqcloud.com, ''",
    "cosn://abc-20240101/, fs.cosn.bucket.region=r fs.cosn.userinfo.appid=1250000000, https://abc-20240101-1250000000.cos.r.myqcloud.com, ''",
    "cosn://abc-1300000001/, fs.cosn.bucket.region=r fs.cosn.userinfo.appid=1250000000, https://abc-1300000001.cos.r.myqcloud.com, ''",
    "cosn://abc-1250000000/, fs.cosn.bucket.region=r fs.cosn.bucket.abc-1250000000.bucket.region=own, https://abc-1250000000.cos.own.myqcloud.com, ''",
    "cosn://abc-1250000000/, fs.cosn.bucket.region=r fs.cosn.bucket.endpoint_suffix=.cos.example fs.cosn.useHttps=false, http://abc-1250000000.cos.example, ''",
    "cos://abc-1250000000/, fs.cosn.bucket.endpoint_suffix=x fs.jfs.cache.cos.endpoint=cos.example, https://abc-1250000000.cos.example, ''"
  })
  void addressAndRegion(String uri, String words, String url, String region) throws StoreException {
    Endpoint endpoint = configure(uri, KEYS + words).endpoint();
    assertThat(endpoint.origin().toString()).isEqualTo(url);
    assertThat(endpoint.region()).isEqualTo(region);
  }

  @ParameterizedTest
  @CsvSource({
    "oss://abc/, '', env, ",
    "oss://abc/, OSS_SESSION_TOKEN=t, env, t",
    "oss://abc/, OSS_ACCESS_KEY_ID= ALIBABA_CLOUD_ACCESS_KEY_ID=a ALIBABA_CLOUD_ACCESS_KEY_SECRET=s, a, ",
    "oss://abc/, OSS_SESSION_TOKEN=t fs.jfs.cache.oss-accessKeyId=j fs.jfs.cache.oss-accessKeySecret=s, j, ",
    "oss://abc/, fs.oss.accessKeyId=g fs.oss.accessKeySecret=s fs.oss.securityToken=t, g, t",
    "oss://abc/, fs.oss.accessKeyId=g fs.oss.securityToken=t fs.oss.bucket.abc.accessKeyId=own fs.oss.bucket.abc.accessKeySecret=s, own, ",
    "oss://abc/, jindo.common.accessKeyId=c jindo.common.accessKeySecret=s, c, ",
    "oss://uri:s@abc/, fs.oss.bucket.abc.accessKeyId=own, uri, ",
    "cos://abc-1250000000/, fs.cos.accessKeyId=j fs.cos.accessKeySecret=s, j, ",
    "cosn://abc-1250000000/, COSN_SECRET_ID= TENCENTCLOUD_SECRET_ID=c TENCENTCLOUD_SECRET_KEY=s TENCENTCLOUD_SESSION_TOKEN=t, c, t"
  })
  void aTokenStaysWithItsKeys(String uri, String words, String id, String token)
      throws StoreException {
    AccessKeys keys =
        configure(uri, KEYS + "fs.oss.region=cn-x fs.cosn.bucket.region=r " + words)
            .keys()
            .current();
    assertThat(keys).isEqualTo(new AccessKeys(id, "s", token));
  }

  @ParameterizedTest
  @CsvSource({
    "oss://abc.cn-hangzhou.oss-dls.aliyuncs.com/, '', OSS-HDFS",
    "oss://abc/, fs.oss.endpoint=https://CN-HANGZHOU.OSS-DLS.aliyuncs.com, OSS-HDFS",
    "oss://abc/, '', Set fs.oss.endpoint",
    "oss://abc.oss-accelerate.aliyuncs.com/, '', Set fs.oss.region",
    "oss://abc/, fs.oss.region=a/b, not a region",
    "oss://abc/, fs.oss.endpoint=http://me:hidden@host, 'a scheme, a host and a port'",
    "oss://A_B/, '', lower-case",
    "oss://abc/, fs.oss.region=cn-x OSS_ACCESS_KEY_ID=, no keys are set",
    "oss://abc/, fs.oss.region=cn-x fs.oss.accessKeyId=a, must both be set",
    "oss://abc/, fs.oss.region=cn-x fs.oss.server-side-encryption-key-id=k, =KMS",
    "cosn://abc/, fs.cosn.bucket.region=r, fs.cosn.userinfo.appid",
    "cosn://abc-1250000000/, '', fs.cosn.bucket.region",
    "cosn://abc-1250000000/, fs.cosn.bucket.region=r fs.cosn.client-side-encryption.enabled=true, does not encrypt",
    "cosn://abc-1250000000/, fs.cosn.bucket.region=r COSN_SECRET_ID= fs.cosn.credentials.provider=my.Own, cannot load the providers"
  })
  void aBadSettingIsRefusedWithItsCure(String uri, String words, String message) {
    assertThatThrownBy(() -> configure(uri, KEYS + words))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hidden");
  }

  @ParameterizedTest
  @CsvSource({
    "oss://abc.oss-cn-beijing.aliyuncs.com/, oss://abc.oss-cn-beijing-internal.aliyuncs.com/, true",
    "oss://abc.oss-cn-beijing.aliyuncs.com/, oss://abc.oss-cn-shanghai.aliyuncs.com/, false",
    "oss://abc.oss-cn-beijing.aliyuncs.com/, oss://abc.oss-cn-beijing.example/, false",
    "cos://a-1250000000.cos.ap-beijing.myqcloud.com/, cos://a-1250000000.cos-internal.ap-nanjing.tencentcos.cn/, true",
    "cos://a-1250000000.cos.ap-beijing.myqcloud.com/, cos://a-1250000000.cos.ap-beijing.example/, false"
  })
  void endpointsThatShareTheirBuckets(String one, String other, boolean shared)
      throws StoreException {
    String first = service(one).namespace(configure(one, KEYS).endpoint());
    assertThat(service(other).namespace(configure(other, KEYS).endpoint()).equals(first))
        .isEqualTo(shared);
  }
}
