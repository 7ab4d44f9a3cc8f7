package dev.barge.bench.store;

import dev.barge.bench.data.Tree;
import dev.barge.bench.tool.Barge;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;

/** One store's server, on loopback. */
public interface StoreServer extends AutoCloseable {
  interface Starter {
    /** The server keeps its files in {@code dir}, and may use Barge to load itself. */
    StoreServer start(Path dir, Barge barge)
        throws IOException, InterruptedException, GeneralSecurityException;
  }

  /** Where a local tree belongs. A store that Barge cannot write is given the files here. */
  Place placeFor(Tree local) throws IOException, InterruptedException;

  @Override
  void close() throws IOException;
}
