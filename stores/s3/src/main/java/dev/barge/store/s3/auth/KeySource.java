package dev.barge.store.s3.auth;

import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** Where a bucket's keys come from. */
public interface KeySource extends AutoCloseable {
  /** The keys to sign with, or null for anonymous access. */
  @Nullable AccessKeys current() throws StoreException;

  /** Asks for keys again, and says whether there are others than the expired ones. */
  boolean renew(AccessKeys expired) throws StoreException;

  /** Equal for sources whose requests are made as the same user. Null if that is not known. */
  @Nullable String user();

  @Override
  default void close() {}
}
