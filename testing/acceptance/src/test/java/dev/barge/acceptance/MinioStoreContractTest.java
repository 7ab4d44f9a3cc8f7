package dev.barge.acceptance;

import java.io.IOException;

class MinioStoreContractTest extends StoreContract {
  @Override
  Site newSite() throws IOException {
    return site(Site.Type.MINIO);
  }
}
