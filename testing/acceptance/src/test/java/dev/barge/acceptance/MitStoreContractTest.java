package dev.barge.acceptance;

import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag(Mit.TAG)
class MitStoreContractTest extends StoreContract {
  @Override
  Site newSite() throws IOException {
    return Mit.shared().site(scratch);
  }
}
