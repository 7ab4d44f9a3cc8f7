package dev.barge.store.azure;

import dev.barge.testkit.site.AzureSite;
import dev.barge.testkit.store.Site;
import dev.barge.testkit.store.StoreContract;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** On Azurite, with nothing in between. */
@Tag("slow")
class AzureStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() {
    return AzureSite.create();
  }

  @Override
  protected List<String> refusedNames() {
    return List.of("a\\b");
  }
}
