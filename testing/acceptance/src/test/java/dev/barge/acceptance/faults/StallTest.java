package dev.barge.acceptance.faults;

import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.COMPLETE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.CREATE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.FaultProxy;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A connection that goes quiet is dropped and tried again, a bounded number of times. */
@Tag("slow")
class StallTest extends FakeS3Fixture {
  private static final String IMPATIENT = "-Dbarge.stall.seconds=1";

  @Test
  void silentAndDrippingDownloadsAreRetried() throws IOException {
    Map<String, Fault> faults =
        Map.of(
            "silent",
            Fault.silence(),
            "drips",
            Fault.drip(),
            "stops",
            Fault.stallDownload(100_000));
    List<FaultRule> rules = new ArrayList<>();
    faults.forEach(
        (key, fault) -> {
          s3.put(BUCKET, key, noise(SMALL, 1));
          rules.add(s3.faults().on(GET_OBJECT).key(key).times(1).inject(fault));
        });

    cp(IMPATIENT, "s3://data/", local("out")).exits(0);

    assertThat(rules).allMatch(rule -> rule.hits() == 1);
    assertThat(names("out")).hasSize(3);
    for (String key : faults.keySet()) {
      assertSameBytes(read("out/" + key), noise(SMALL, 1));
    }
  }

  @Test
  void silenceAtEachStepOfAnUploadIsRetried() throws IOException {
    List<FaultRule> rules =
        Stream.of(PUT_OBJECT, CREATE_MULTIPART_UPLOAD, UPLOAD_PART, COMPLETE_MULTIPART_UPLOAD)
            .map(operation -> s3.faults().on(operation).times(1).inject(Fault.silence()))
            .toList();
    write("in/small", noise(SMALL, 1));
    write("in/large", noise(LARGE, 2));

    cp(IMPATIENT, local("in"), "s3://data/").exits(0);

    assertThat(rules).allMatch(rule -> rule.hits() == 1);
    assertSameBytes(s3.bytes(BUCKET, "small"), read("in/small"));
    assertSameBytes(s3.bytes(BUCKET, "large"), read("in/large"));
  }

  @Test
  void lastingSilenceFailsItsFileAlone() throws IOException {
    s3.put(BUCKET, "bad", "x");
    s3.put(BUCKET, "good", "y");
    s3.faults().on(GET_OBJECT).key("bad").inject(Fault.silence());

    assertThat(cp(IMPATIENT, "s3://data/", local("out")).exits(1).err())
        .contains("s3://data/bad: no progress");
    assertThat(names("out")).containsExactly("good");
  }

  @Test
  void silentNameNodeIsRefused() throws IOException {
    HdfsDirectory hdfs = HdfsDirectory.create();
    try (FaultProxy proxy = FaultProxy.start(hdfs.cluster().uri().getPort())) {
      proxy.goSilent();

      Run run = cp(IMPATIENT, "hdfs://127.0.0.1:" + proxy.port() + hdfs.root(), "s3://data/");

      assertThat(run.exits(2).err()).contains("no progress");
    }
  }

  @Test
  void nameNodeThatFallsSilentMidCopyEndsTheJob() throws IOException {
    HdfsDirectory hdfs = HdfsDirectory.create();
    s3.put(BUCKET, "f", noise(SMALL, 1));
    try (FaultProxy proxy = FaultProxy.start(hdfs.cluster().uri().getPort())) {
      s3.faults().on(GET_OBJECT).inject(Fault.before(request -> proxy.goSilent()));

      Run run =
          barge.launch(
              "cp", IMPATIENT, "s3://data/f", "hdfs://127.0.0.1:" + proxy.port() + hdfs.root());

      assertThat(run.exits(1).err()).contains("no progress");
      assertThat(hdfs.names()).isEmpty();
    }
  }
}
