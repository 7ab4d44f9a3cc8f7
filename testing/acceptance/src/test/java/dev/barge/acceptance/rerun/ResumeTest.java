package dev.barge.acceptance.rerun;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART_COPY;
import static dev.barge.testkit.store.Site.Type.FAKE;
import static dev.barge.testkit.store.Site.Type.LOCAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.LedgerDamage;
import dev.barge.acceptance.support.PairFixture;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.Subtree;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.OpenUpload;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** After a kill, a rerun keeps the parts that are still right, and no others. */
class ResumeTest extends PairFixture {
  /** Returns how many bytes the rerun kept. */
  private long rerunGives(byte[] expected, String... options) throws IOException {
    Run rerun = run("cp", options).exits(0);
    FakeS3Fixture.assertSameBytes(target.bytes("f"), expected);
    assertThat(rerun.count("bytesSent") + rerun.count("bytesResumed")).isEqualTo(expected.length);
    assertThat(target.workFiles()).isEmpty();
    return rerun.count("bytesResumed");
  }

  @ParameterizedTest
  @MethodSource("directions")
  @CsvSource({"LOCAL,MINIO", "MINIO,LOCAL"})
  @Tag("slow")
  void finishedPartsAreNotSentAgain(Site.Type from, Site.Type to) throws Exception {
    killedCopy(from, to);

    assertThat(rerunGives(LARGE)).isPositive();
    assertNothingLeftOver();
  }

  @ParameterizedTest
  @MethodSource("fileSystems")
  @Tag("slow")
  void anObjectWithOnlyAnMd5IsResumed(Site.Type to) throws Exception {
    pair(FAKE, to);
    fake()
        .put(
            source.bucket(), Subtree.ROOT + "f", LARGE, Map.of("x-amz-checksum-algorithm", "NONE"));
    killInSecondPart();

    assertThat(rerunGives(LARGE)).isPositive();
  }

  @Test
  void aCopyByTheServerIsResumed() throws Exception {
    pair(FAKE, FAKE);
    String key = Subtree.ROOT + "f";
    fake().putSynthetic(source.bucket(), key, 129L * 8 * MIB, 1);
    fake().faults().on(UPLOAD_PART_COPY).after(3).inject(Fault.silence());
    kill(() -> fake().requests().count(UPLOAD_PART_COPY) > 3, "cp");
    fake().requests().clear();

    assertThat(run("cp").exits(0).count("bytesResumed")).isEqualTo(3 * 8 * MIB);

    assertThat(fake().requests().count(UPLOAD_PART_COPY)).isEqualTo(126);
    assertThat(fake().requests().count(GET_OBJECT, UPLOAD_PART)).isZero();
    assertThat(fake().crc32c(target.bucket(), key)).isEqualTo(fake().crc32c(source.bucket(), key));
    assertNothingLeftOver();
  }

  @ParameterizedTest
  @CsvSource({"LOCAL,FAKE", "FAKE,HDFS", "HDFS,LOCAL"})
  @Tag("slow")
  void aSourceRewrittenAtTheSameSizeStartsAgain(Site.Type from, Site.Type to) throws Exception {
    killedCopy(from, to);
    byte[] rewritten = noise(LARGE.length, 2);
    source.put("f", rewritten);

    assertThat(rerunGives(rewritten)).isZero();
    assertNothingLeftOver();
  }

  @ParameterizedTest
  @CsvSource({"TRUNCATED,LOCAL", "NOISE,HDFS", "NOISE,FAKE", "DELETED,LOCAL", "LOG_DELETED,LOCAL"})
  @Tag("slow")
  void aLostLedgerCostsOnlyTime(LedgerDamage damage, Site.Type to) throws Exception {
    killedCopy(LOCAL, to);
    damage.inflict(state(), 1);

    assertThat(rerunGives(LARGE)).isLessThan(LARGE.length);
  }

  @ParameterizedTest
  @CsvSource({"LOCAL,true", "LOCAL,false", "HDFS,true", "HDFS,false"})
  @Tag("slow")
  void aPartThatWasDamagedOrRemovedIsSentAgain(Site.Type to, boolean removed) throws Exception {
    killedCopy(LOCAL, to);
    for (String work : target.workFiles()) {
      target.deleteInSite(work);
      if (!removed) {
        byte[] damaged = Arrays.copyOf(LARGE, 16 * MIB);
        damaged[MIB] ^= 1;
        target.site.put(work, damaged);
      }
    }

    assertThat(rerunGives(LARGE)).isZero();
  }

  @Test
  void aPartThatSomeoneReplacedInTheBucketIsSentAgain() throws Exception {
    killedCopy(LOCAL, FAKE);
    OpenUpload upload = target.uploads().get(0);
    fake().replacePart(target.bucket(), upload.uploadId(), 1, noise(8 * MIB, 2));
    fake().requests().clear();

    rerunGives(LARGE);

    assertThat(fake().requests().of(UPLOAD_PART))
        .extracting(request -> request.parameter("partNumber"))
        .contains("1");
    assertNothingLeftOver();
  }

  @Test
  void anUploadThatSomeoneAbortedStartsAgain() throws Exception {
    killedCopy(LOCAL, FAKE);
    fake().abortUpload(target.bucket(), target.uploads().get(0).uploadId());

    assertThat(rerunGives(LARGE)).isZero();
    assertNothingLeftOver();
  }

  @ParameterizedTest
  @CsvSource({
    "fs.s3a.encryption.algorithm,x-amz-server-side-encryption,AES256",
    "fs.s3a.create.storage.class,x-amz-storage-class,STANDARD_IA"
  })
  void anUploadBegunWithOtherOptionsStartsAgain(String setting, String header, String value)
      throws Exception {
    killedCopy(LOCAL, FAKE);

    assertThat(rerunGives(LARGE, "-D" + setting + "=" + value)).isZero();

    assertThat(fake().headers(target.bucket(), Subtree.ROOT + "f")).containsEntry(header, value);
    assertNothingLeftOver();
  }

  @Test
  void anOutageKeepsTheFinishedParts() throws Exception {
    assertThat(failInSecondPart(Fault.internalError()).err()).contains("kept for the next run");

    assertThat(rerunGives(LARGE)).isEqualTo(8 * MIB);
    assertNothingLeftOver();
  }

  @Test
  void aPermanentErrorAbortsTheUpload() throws Exception {
    assertThat(failInSecondPart(Fault.error(400, "InvalidRequest")).count("failed")).isOne();

    assertNothingLeftOver();
  }

  private Run failInSecondPart(Fault fault) throws IOException {
    pair(LOCAL, FAKE);
    source.put("f", LARGE);
    FaultRule rule = fake().faults().on(UPLOAD_PART).after(1).inject(fault);
    Run failed = run("cp", ONE_AT_A_TIME, "-Dbarge.attempts=1").exits(1);
    rule.remove();
    return failed;
  }
}
