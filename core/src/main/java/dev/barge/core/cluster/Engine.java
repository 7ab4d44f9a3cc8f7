package dev.barge.core.cluster;

import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Starts {@code barge worker} processes on a cluster, and knows nothing of the job. Found by {@link
 * java.util.ServiceLoader}.
 *
 * <p>A worker reads the ticket from the first line of its standard input, and stops when that input
 * ends. About once a second, and at its end, it prints its totals so far: {@code counters
 * FILES_COPIED=1 BYTES_COPIED=2 BYTES_CHECKED=3}. It exits with 0 when the job needs it no more,
 * with 3 if the client cannot be reached, and with anything else if another try may succeed. Any
 * number of workers may come and go.
 */
public interface Engine {
  String name();

  /**
   * Fails at once, with nothing started, if what this engine needs is missing.
   *
   * @param notices tells the user something, now or while an application runs
   */
  Launcher prepare(ClusterOptions options, Settings settings, Consumer<String> notices)
      throws StoreException;

  /** Starts one application. */
  interface Launcher {
    /**
     * Returns without waiting for the cluster.
     *
     * @param name for the cluster's pages; it holds no secret
     * @param ticket one line of ASCII that lets its holder act for the job, so it is a secret
     */
    Application launch(String name, String ticket, Events events) throws StoreException;
  }

  /** What an application tells. Calls may come from any thread. */
  interface Events {
    void submitted(String id, @Nullable String trackingUrl);

    /** A worker could not run on its node, or not reach the client. The framework tries again. */
    void launchFailed(String diagnosis);

    /** It will start no more workers. The diagnosis is the framework's, and may be empty. */
    void ended(String diagnosis);
  }

  /** A running application. It must also end by itself if the client's process is killed. */
  interface Application {
    /** Lets it end as a success, and returns at once. Workers that start later must not fail it. */
    void finish();

    /** Stops it. Returns within a few seconds. */
    void kill();
  }
}
