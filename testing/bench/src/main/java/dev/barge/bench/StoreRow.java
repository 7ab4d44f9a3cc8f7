package dev.barge.bench;

import dev.barge.bench.store.Archives;
import dev.barge.bench.store.AzureContainer;
import dev.barge.bench.store.FakeCloud;
import dev.barge.bench.store.HdfsAlias;
import dev.barge.bench.store.OssHdfsStandIn;
import dev.barge.bench.store.StoreServer;
import dev.barge.bench.store.WebServer;
import java.util.List;
import java.util.Locale;

/** A store whose cost to the client is set against that of a baseline. */
record StoreRow(String name, Kind kind, StoreServer.Starter starter) {
  enum Kind {
    OBJECT_STORE,
    /** Barge cannot write it. */
    SOURCE,
    /** A file takes several calls, whatever the client. */
    FILE_SYSTEM,
    /** Another way to the same HDFS. */
    HDFS_ALIAS
  }

  static final StoreRow BASELINE =
      new StoreRow("S3", Kind.OBJECT_STORE, (dir, barge) -> FakeCloud.s3(dir));

  static final StoreRow HDFS =
      new StoreRow("HDFS", Kind.FILE_SYSTEM, (dir, barge) -> HdfsAlias.direct(dir));

  static final List<StoreRow> ALL =
      List.of(
          BASELINE,
          new StoreRow("GCS", Kind.OBJECT_STORE, (dir, barge) -> FakeCloud.gcs(dir)),
          new StoreRow("OCI", Kind.OBJECT_STORE, (dir, barge) -> FakeCloud.oci(dir)),
          new StoreRow("OSS", Kind.OBJECT_STORE, (dir, barge) -> FakeCloud.oss(dir)),
          new StoreRow("COS", Kind.OBJECT_STORE, (dir, barge) -> FakeCloud.cos(dir)),
          new StoreRow("HTTPS", Kind.SOURCE, (dir, barge) -> WebServer.start(dir)),
          new StoreRow(
              "HAR", Kind.SOURCE, (dir, barge) -> new Archives(FakeCloud.s3(dir), dir, barge)),
          new StoreRow("Azure", Kind.OBJECT_STORE, (dir, barge) -> AzureContainer.start(dir)),
          HDFS,
          new StoreRow("viewfs", Kind.HDFS_ALIAS, (dir, barge) -> HdfsAlias.view(dir)),
          new StoreRow("WebHDFS", Kind.HDFS_ALIAS, (dir, barge) -> HdfsAlias.web(dir)),
          new StoreRow(
              "OSS-HDFS (stand-in)", Kind.FILE_SYSTEM, (dir, barge) -> OssHdfsStandIn.start(dir)));

  String id() {
    return "store-" + name.toLowerCase(Locale.ROOT).replaceFirst(" .*", "");
  }

  /** A baseline is its own. */
  StoreRow baseline() {
    return kind == Kind.HDFS_ALIAS || equals(HDFS) ? HDFS : BASELINE;
  }

  /** The copies that are timed. */
  List<Leg> legs() {
    return Leg.ALL.stream().filter(leg -> kind != Kind.SOURCE || !leg.up()).toList();
  }
}
