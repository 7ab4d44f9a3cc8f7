package dev.barge.store.s3.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.s3.config.BucketSettings;
import dev.barge.store.s3.config.Endpoint;
import dev.barge.store.s3.config.ObjectOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Resolution only: nothing here opens a connection. */
class EndpointTest {
  @TempDir Path home;
  private final Map<String, String> options = new HashMap<>();
  private final Map<String, String> environment = new HashMap<>();

  private Endpoint resolve(String bucket) throws StoreException {
    environment.put("HOME", home.toString());
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    Settings settings = new Settings(Map.of(), options, environment, new Secrets());
    BucketSettings ofBucket = new BucketSettings(settings, bucket);
    return new AmazonEndpoint(ofBucket, new AwsProfile(ofBucket)).resolve();
  }

  @ParameterizedTest
  @CsvSource({
    "b, '', https://b.s3.us-east-1.amazonaws.com, us-east-1",
    "a.b, '', https://s3.us-east-1.amazonaws.com, us-east-1",
    "b, s3.amazonaws.com, https://b.s3.us-east-1.amazonaws.com, us-east-1",
    "b, s3.eu-west-1.amazonaws.com, https://b.s3.eu-west-1.amazonaws.com, eu-west-1",
    "b, s3.dualstack.us-gov-west-1.amazonaws.com, https://b.s3.dualstack.us-gov-west-1.amazonaws.com, us-gov-west-1",
    "b, http://127.0.0.1:9000/, http://127.0.0.1:9000, us-east-1",
    "b, http://[::1]:9000, http://[::1]:9000, us-east-1",
    "b, localhost:9000, https://localhost:9000, us-east-1",
    "b, https://Store.Example:443, https://b.store.example, us-east-1"
  })
  void addressAndRegion(String bucket, String setting, String url, String region)
      throws StoreException {
    options.put("fs.s3a.endpoint", setting);
    Endpoint endpoint = resolve(bucket);
    assertThat(endpoint.origin().toString()).isEqualTo(url);
    assertThat(endpoint.region()).isEqualTo(region);
  }

  @Test
  void eachSourceBeatsTheOnesBefore() throws IOException {
    Files.writeString(
        Files.createDirectory(home.resolve(".aws")).resolve("config"),
        "[default]\nendpoint_url=http://profile.example\n");
    assertThat(resolve("b").service()).isEqualTo("profile.example");
    environment.put("AWS_ENDPOINT_URL", "http://all.example");
    assertThat(resolve("b").service()).isEqualTo("all.example");
    environment.put("AWS_ENDPOINT_URL_S3", "http://s3.example");
    assertThat(resolve("b").service()).isEqualTo("s3.example");
    options.put("fs.s3a.endpoint", "option.example");
    assertThat(resolve("b").service()).isEqualTo("option.example");
    options.put("fs.s3a.bucket.b.endpoint", "bucket.example");
    assertThat(resolve("b").service()).isEqualTo("bucket.example");
    assertThat(resolve("c").service()).isEqualTo("option.example");
  }

  @ParameterizedTest
  @ValueSource(strings = {"https://s3.amazonaws.com", "https://store.example"})
  void statedSchemeIsNeverDowngraded(String url) throws StoreException {
    options.put("fs.s3a.connection.ssl.enabled", "false");
    options.put("fs.s3a.endpoint", url);
    assertThat(resolve("b").secure()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"b--usw2-az1--x-s3", "b-1a2b--op-s3", "mfzwi23gnjvgw.mrap"})
  void bucketsThatNeedAnotherProtocolAreRefusedOnAmazon(String bucket) throws StoreException {
    assertThatThrownBy(() -> resolve(bucket)).hasMessageContaining("directory buckets");
    options.put("fs.s3a.endpoint", "store.example");
    assertThat(resolve(bucket).bucket()).isEqualTo(bucket);
  }

  @ParameterizedTest
  @ValueSource(strings = {"EXPRESS_ONEZONE", "OUTPOSTS", "Tape"})
  void amazonTakesOnlyTheClassesOfGeneralBuckets(String name) {
    BucketSettings named =
        new BucketSettings(
            new Settings(Map.of(Settings.STORAGE_CLASS, name), Map.of(), Map.of(), new Secrets()),
            "b");
    assertThatThrownBy(() -> ObjectOptions.resolve(named, resolve("b")))
        .hasMessageContaining("--storage-class: must be one of");
  }

  @Test
  void aFipsHostStaysOneInAnotherRegion() throws StoreException {
    options.put("fs.s3a.endpoint.fips", "true");
    assertThat(resolve("b").inRegion("us-west-2").origin().host())
        .isEqualTo("b.s3-fips.us-west-2.amazonaws.com");
  }

  @Test
  void onlyAmazonsOwnHostMovesWithTheRegion() throws StoreException {
    assertThat(resolve("b").inRegion("cn-north-1").origin().host())
        .isEqualTo("b.s3.cn-north-1.amazonaws.com.cn");
    options.put("fs.s3a.endpoint", "store.example");
    assertThat(resolve("b").inRegion("eu-west-1").origin().host()).isEqualTo("b.store.example");
  }

  @ParameterizedTest
  @CsvSource({
    "s3.eu-west-1.amazonaws.com,true",
    "s3.cn-north-1.amazonaws.com.cn,false",
    "s3.eu-west-1.amazonaws.example,false",
    "store.example,false"
  })
  void amazonsRegionsShareTheirBuckets(String host, boolean shared) throws StoreException {
    String amazon = resolve("b").namespace();
    options.put("fs.s3a.endpoint", host);
    assertThat(resolve("b").namespace().equals(amazon)).isEqualTo(shared);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ftp://host",
        "http://host/path",
        "http://host:99999",
        "http://me:hidden@host",
        "a b"
      })
  void badAddressIsRefused(String url) {
    options.put("fs.s3a.endpoint", url);
    assertThatThrownBy(() -> resolve("b"))
        .isInstanceOf(StoreException.class)
        .hasMessageNotContaining("hidden");
  }
}
