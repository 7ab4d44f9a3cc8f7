package dev.barge.store.hadoop;

import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.Site;
import dev.barge.testkit.store.StoreContract;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MountTableStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return AliasSite.mounted(HdfsSite.create(), AliasSite.OVERLOAD_SCHEME);
  }
}
