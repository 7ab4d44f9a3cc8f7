package dev.barge.acceptance;

import dev.barge.testkit.s3.GcsAccounts;
import dev.barge.testkit.s3.GcsDialect;
import java.util.List;

class GcsCommandsTest extends CloudContract {
  GcsCommandsTest() {
    super(GcsSites.start(new GcsDialect()));
  }

  @Override
  boolean deletesByVersion() {
    return true;
  }

  @Override
  Site newSite() {
    return GcsSites.bucket(cloud, "data");
  }

  @Override
  List<String> secrets() {
    return List.of(GcsAccounts.TOKEN_PREFIX, GcsSites.KEY.pem().lines().toList().get(3));
  }
}
