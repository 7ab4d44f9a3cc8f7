package dev.barge.store.hadoop;

import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.Site;
import dev.barge.testkit.store.StoreContract;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class ViewStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return AliasSite.view(HdfsSite.create());
  }
}
