package dev.barge.core.remote;

import dev.barge.store.StoreException;
import java.io.Serializable;

/** Something that a worker needs from the client. */
interface ClientCall<R> extends Serializable {
  /** Runs on the client, on a thread of its own. */
  R answer(Cluster cluster) throws StoreException, InterruptedException;
}
