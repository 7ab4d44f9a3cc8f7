package dev.barge.store.s3.aws;

import dev.barge.http.Origin;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.s3.auth.MetadataService;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The EC2 instance that the client may be running on. */
record Ec2Instance(Settings settings, AwsProfile profile) {
  private static final String DISABLED = "AWS_EC2_METADATA_DISABLED";
  private static final String ENDPOINT = "AWS_EC2_METADATA_SERVICE_ENDPOINT";

  /** As long as the AWS command waits. */
  private static final Duration TIME_LIMIT = Duration.ofSeconds(1);

  /** Null where look-ups are off. The SDK heeds the process's own variable, whatever the job's. */
  @Nullable Origin metadataService() throws StoreException {
    String disabled = settings.clientVariable(DISABLED);
    if (Boolean.parseBoolean(disabled != null ? disabled : System.getenv(DISABLED))
        || Boolean.getBoolean("aws.disableEc2Metadata")) {
      return null;
    }
    String url = profile.setting("ec2_metadata_service_endpoint", ENDPOINT);
    if (url == null) {
      String mode = profile.setting("ec2_metadata_service_endpoint_mode", ENDPOINT + "_MODE");
      url = "IPv6".equalsIgnoreCase(mode) ? "[fd00:ec2::254]" : "169.254.169.254";
    }
    return Origin.of(Origin.parse(url, false, ENDPOINT));
  }

  /** Empty if this is no instance, or may not be asked. */
  String region() throws StoreException {
    Origin origin = metadataService();
    if (origin == null) {
      return "";
    }
    MetadataService service = new MetadataService(origin, "x-aws-ec2-metadata-token");
    String region;
    try {
      region =
          service.within(
              TIME_LIMIT,
              () -> service.get("/latest/meta-data/placement/region", service.session()));
    } catch (StoreException e) {
      throw e;
    } catch (IOException e) {
      return "";
    }
    // Other clouds answer at this address too, with names of their own.
    if (!region.matches(AmazonEndpoint.REGION)) {
      return "";
    }
    settings.used().add("region", region, "this EC2 instance");
    return region;
  }
}
