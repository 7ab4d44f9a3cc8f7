package dev.barge.acceptance.kerberos;

import dev.barge.acceptance.stores.StoreContract;
import dev.barge.acceptance.support.SharedMitCluster;
import dev.barge.acceptance.support.Site;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag(SharedMitCluster.TAG)
class MitStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return SharedMitCluster.shared().site(scratch);
  }
}
