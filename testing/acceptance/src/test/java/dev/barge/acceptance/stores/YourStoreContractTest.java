package dev.barge.acceptance.stores;

import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.Site;
import dev.barge.testkit.store.StoreContract;
import dev.barge.testkit.store.StoreSite;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

/**
 * The contract on the store that {@code -Dbarge.contract.uri} names, with the user's own settings
 * and environment. With none named it runs on the fake, which keeps this way of running it working.
 */
@Tag("slow")
class YourStoreContractTest extends StoreContract {
  private static final String URI = System.getProperty("barge.contract.uri", "");
  @AutoClose private FakeS3 server;
  private StoreSite place;

  @Override
  protected Site newSite() throws IOException {
    if (URI.isEmpty()) {
      server = FakeS3.start();
      Site fake = new FakeSite(server, "data");
      place =
          new StoreSite(
              fake.uri(""),
              fake.settings(),
              Map.of("HOME", scratch.toString(), "AWS_EC2_METADATA_DISABLED", "true"));
    } else {
      place = new StoreSite(URI, Map.of(), System.getenv());
    }
    return place;
  }

  @Override
  protected List<String> refusedNames() {
    return URI.matches("(abfs|wasb).*") ? List.of("a\\b") : List.of();
  }

  @AfterEach
  void removePlace() throws IOException {
    if (place != null) {
      place.close();
    }
  }
}
