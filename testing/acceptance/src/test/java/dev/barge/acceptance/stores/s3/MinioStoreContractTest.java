package dev.barge.acceptance.stores.s3;

import dev.barge.acceptance.stores.StoreContract;
import dev.barge.acceptance.support.Site;
import java.io.IOException;

class MinioStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return site(Site.Type.MINIO);
  }
}
