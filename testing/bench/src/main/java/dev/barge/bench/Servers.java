package dev.barge.bench;

import dev.barge.bench.data.Dataset;
import dev.barge.bench.data.HdfsSite;
import dev.barge.bench.data.LocalSite;
import dev.barge.bench.data.S3Site;
import dev.barge.bench.data.Site;
import dev.barge.bench.data.Tree;
import dev.barge.bench.relay.Relay;
import dev.barge.bench.sink.Sink;
import dev.barge.bench.tool.S3Access;
import dev.barge.testkit.HdfsCluster;
import dev.barge.testkit.LoopbackCertificate;
import dev.barge.testkit.MinioServer;
import dev.barge.testkit.NginxServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.s3.S3Client;

/** HDFS, a directory, the sink, and MinIO behind the relay of the usual link. */
record Servers(
    HdfsCluster hdfs,
    MinioServer minio,
    Sink sink,
    Relay relay,
    Path dir,
    Map<Link, S3Access> byLink) {
  private static final Map<String, String> HDFS_SETTINGS =
      Map.of(
          // Keeps the DataNode's calls out of the count of the clients'.
          "dfs.namenode.servicerpc-address", "127.0.0.1:0",
          // These only let the blocks of a removed target go at once.

          "dfs.block.invalidate.limit", "100000",
          "dfs.namenode.redundancy.interval.seconds", "1");

  /** Starts servers that last as long as this process. */
  static Servers start(Path dir) throws IOException {
    MinioServer minio = MinioServer.startWithTls(dir.resolve("minio"));
    minio.client().createBucket(request -> request.bucket(S3Site.BUCKET));
    return new Servers(
        HdfsCluster.start(dir.resolve("hdfs"), HDFS_SETTINGS),
        minio,
        new Sink(dir.resolve("sink")),
        Relay.start(minio.endpoint().getPort(), Link.NEAR.shape()),
        dir,
        new EnumMap<>(Link.class));
  }

  Site site(Row.Side side, Link link) {
    return switch (side) {
      case HDFS -> new HdfsSite(hdfs);
      case DISK -> new LocalSite(dir.resolve("disk"));
      case S3 -> link == Link.SINK ? sink.site() : new S3Site(minio, minio.client());
    };
  }

  Meter.Requests requests() {
    RequestCounter ofMinio = new RequestCounter(minio);
    return () -> ofMinio.total() + sink.requests();
  }

  S3Access s3Access() {
    return s3Access(relay);
  }

  S3Access s3Access(Relay via) {
    return s3Access(via.port(), minio.certificate().orElseThrow());
  }

  /** What it starts for a link serves all its rows, and lasts as long as this process. */
  S3Access s3Access(Link link) throws IOException, InterruptedException {
    S3Access access = byLink.get(link);
    if (access == null) {
      access = open(link);
      byLink.put(link, access);
    }
    return access;
  }

  private S3Access open(Link link) throws IOException, InterruptedException {
    int port = minio.endpoint().getPort();
    return switch (link) {
      case NEAR -> s3Access();
      case FAR, NARROW -> s3Access(Relay.start(port, link.shape()));
      case DIRECT -> s3Access(port, minio.certificate().orElseThrow());
      case SINK -> S3Access.toAnyKeys(sink.port(), sink.certificate());
      case THROTTLING -> {
        NginxServer nginx = Throttle.start(dir.resolve("throttle"), minio.endpoint());
        Relay way = Relay.start(URI.create(nginx.secureUrl("")).getPort(), link.shape());
        yield s3Access(way.port(), nginx.certificate());
      }
    };
  }

  private S3Access s3Access(int port, LoopbackCertificate certificate) {
    return new S3Access(
        URI.create("https://127.0.0.1:" + port), minio.accessKey(), minio.secretKey(), certificate);
  }

  /** Writes, lists and reads on each server, so that the first tool does not meet cold code. */
  void warmUp(Conditions conditions) throws IOException, InterruptedException {
    try (S3Client relayed = minio.newClient(s3Access().endpoint())) {
      for (Site site : List.of(site(Row.Side.HDFS, Link.NEAR), new S3Site(minio, relayed))) {
        Tree tree = new Tree(site, "warm-up", conditions.files(Dataset.WARM_UP));
        tree.load();
        tree.requireIntact();
        tree.remove();
      }
    }
  }
}
