package dev.barge.testkit.site;

import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.OssDialect;
import java.util.Map;

/**
 * Buckets in the fakes of OSS and COS. Each is reached by its own host name, as real ones are. The
 * names cannot resolve, and never need to: the fake is also the proxy.
 */
public final class OssCosSites {
  public static final String APPID = "1250000000";

  /** No test may ask a real metadata service. */
  private static final String NOWHERE = "http://127.0.0.1:1";

  private OssCosSites() {}

  public static String ossHost(FakeS3 server) {
    return "oss-" + OssDialect.REGION + ".p" + server.port() + ".invalid";
  }

  public static String cosHost(FakeS3 server) {
    return "cos.ap-guangzhou.p" + server.port() + ".invalid";
  }

  public static FakeSite oss(FakeS3 server, String bucket) {
    String prefix = "fs.oss.bucket." + bucket + ".";
    return new FakeSite(
        server,
        bucket,
        "oss://" + bucket,
        Map.of(
            prefix + "endpoint",
            "http://" + ossHost(server),
            prefix + "proxy.host",
            "127.0.0.1",
            prefix + "proxy.port",
            "" + server.port(),
            prefix + "accessKeyId",
            FakeS3.KEY.id(),
            prefix + "accessKeySecret",
            FakeS3.KEY.secret(),
            "fs.oss.metadata.endpoint",
            NOWHERE));
  }

  /** The bucket's name is this one and the APPID. */
  public static FakeSite cos(FakeS3 server, String name) {
    String bucket = name + "-" + APPID;
    String prefix = "fs.cosn.bucket." + bucket + ".";
    return new FakeSite(
        server,
        bucket,
        "cosn://" + bucket,
        Map.of(
            prefix + "bucket.endpoint_suffix",
            cosHost(server),
            prefix + "useHttps",
            "false",
            prefix + "http.proxy.ip",
            "127.0.0.1",
            prefix + "http.proxy.port",
            "" + server.port(),
            prefix + "userinfo.secretId",
            FakeS3.KEY.id(),
            prefix + "userinfo.secretKey",
            FakeS3.KEY.secret(),
            "fs.cosn.metadata.endpoint",
            NOWHERE));
  }
}
