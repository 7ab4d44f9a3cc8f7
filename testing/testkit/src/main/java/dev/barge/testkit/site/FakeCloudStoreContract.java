package dev.barge.testkit.site;

import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.store.StoreContract;
import org.junit.jupiter.api.AfterEach;

/** The store contract, on a fake that speaks one cloud's dialect. */
public abstract class FakeCloudStoreContract extends StoreContract {
  private final FakeS3 cloud;

  protected FakeCloudStoreContract(FakeS3 cloud) {
    this.cloud = cloud;
  }

  protected final FakeS3 fake() {
    return cloud;
  }

  @AfterEach
  final void stopCloud() {
    cloud.close();
  }
}
