import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.federation.resolver.order.DestinationOrder;
import org.apache.hadoop.hdfs.server.federation.router.Router;
import org.apache.hadoop.hdfs.server.federation.store.MountTableStore;
import org.apache.hadoop.hdfs.server.federation.store.protocol.AddMountTableEntryRequest;
import org.apache.hadoop.hdfs.server.federation.store.records.MountTable;

/**
 * Runs a router from source, on the class path of any release. It takes a file of settings and a
 * file for its ports, and ends when its input does.
 */
public class RouterMain {
  public static void main(String[] arguments) {
    try {
      serve(arguments);
    } catch (Throwable e) {
      e.printStackTrace();
    }
    // Hadoop's threads would keep the process alive.
    Runtime.getRuntime().halt(0);
  }

  private static void serve(String[] arguments) throws Exception {
    Properties given = new Properties();
    try (InputStream in = Files.newInputStream(Path.of(arguments[0]))) {
      given.load(in);
    }
    Configuration settings = new HdfsConfiguration();
    given.forEach((key, value) -> settings.set((String) key, (String) value));
    Router router = new Router();
    router.init(settings);
    // DataNodes reach the router by its id when they serve WebHDFS.
    router.setRouterId("127.0.0.1:" + router.getRpcServerAddress().getPort());
    router.start();

    MountTableStore table = router.getStateStore().getRegisteredRecordStore(MountTableStore.class);
    for (Map.Entry<String, String> mount : settings.getPropsWithPrefix("mount.").entrySet()) {
      String[] words = mount.getValue().split(" ");
      Map<String, String> destinations = new LinkedHashMap<>();
      for (int i = 1; i < words.length; i++) {
        destinations.put(words[i], mount.getKey());
      }
      MountTable entry = MountTable.newInstance(mount.getKey(), destinations);
      entry.setDestOrder(DestinationOrder.valueOf(words[0]));
      table.addMountTableEntry(AddMountTableEntryRequest.newInstance(entry));
    }
    int nameservices = settings.getTrimmedStrings("dfs.nameservices").length;
    do {
      Thread.sleep(100);
      router.getStateStore().refreshCaches(true);
    } while (router.getNamenodeResolver().getNamespaces().size() < nameservices);
    Files.writeString(
        Path.of(arguments[1]),
        router.getRpcServerAddress().getPort()
            + " "
            + router.getHttpServerAddress().getPort()
            + "\n");

    System.in.readAllBytes();
  }
}
