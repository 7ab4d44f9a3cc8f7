package dev.barge.acceptance;

import dev.barge.testkit.s3.FakeS3;
import org.junit.jupiter.api.AfterEach;

/** The store contract, on a fake that speaks one cloud's dialect. */
abstract class FakeCloudStoreContract extends StoreContract {
  private final FakeS3 cloud;

  FakeCloudStoreContract(FakeS3 cloud) {
    this.cloud = cloud;
  }

  @Override
  final FakeS3 fake() {
    return cloud;
  }

  @AfterEach
  final void stopCloud() {
    cloud.close();
  }
}
