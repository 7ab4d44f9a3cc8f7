package dev.barge.store.s3.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.s3.config.BucketSettings;
import dev.barge.store.s3.config.Endpoint;
import dev.barge.testkit.InstanceMetadataMock;
import dev.barge.testkit.net.LoopbackServer;
import dev.barge.testkit.objectstore.FakeS3;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Resolution only: nothing here talks to S3. */
class InstanceRegionTest {
  @TempDir Path home;
  private final InstanceMetadataMock machine = InstanceMetadataMock.start(() -> FakeS3.KEY);

  @AfterEach
  void stop() {
    machine.close();
  }

  private Endpoint resolve(URI metadataService, Map<String, String> variables)
      throws StoreException {
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("HOME", home.toString());
    environment.put("AWS_EC2_METADATA_SERVICE_ENDPOINT", metadataService.toString());
    environment.putIfAbsent("AWS_EC2_METADATA_DISABLED", "false");
    BucketSettings settings =
        new BucketSettings(new Settings(Map.of(), Map.of(), environment, new Secrets()), "data");
    return new AmazonEndpoint(settings, new AwsProfile(settings)).resolve();
  }

  @Test
  void withNoRegionTheInstancesIsUsed() throws StoreException {
    assertThat(resolve(machine.endpoint(), Map.of()).origin().host())
        .isEqualTo("data.s3." + InstanceMetadataMock.REGION + ".amazonaws.com.cn");
  }

  @ParameterizedTest
  @CsvSource({
    "AWS_REGION, us-east-1",
    "AWS_ENDPOINT_URL, http://127.0.0.1:1",
    "AWS_EC2_METADATA_DISABLED, true"
  })
  void otherwiseItIsNotAsked(String variable, String value) throws StoreException {
    assertThat(resolve(machine.endpoint(), Map.of(variable, value)).region())
        .isEqualTo("us-east-1");
    assertThat(machine.requests()).isZero();
  }

  @Test
  void aSilentServiceIsGivenUp() throws StoreException {
    try (LoopbackServer silent =
        LoopbackServer.start(
            "silent",
            (owner, socket) ->
                socket.getInputStream().transferTo(OutputStream.nullOutputStream()))) {
      assertThat(resolve(silent.endpoint(), Map.of()).regionIs())
          .isEqualTo(Endpoint.RegionIs.GUESSED);
    }
  }
}
