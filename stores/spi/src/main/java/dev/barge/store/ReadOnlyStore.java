package dev.barge.store;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A store that can only be a source. Jobs that would change it are refused. */
public abstract class ReadOnlyStore implements Store {
  public StoreException refusal(String path) {
    return StoreException.invalid(
        uri(path), "can only be read, so nothing can be written to it or moved out of it.");
  }

  @Override
  public final Receipt write(NewFile file, Payload content) throws StoreException {
    throw refusal(file.path());
  }

  @Override
  public final Upload begin(NewFile file) throws StoreException {
    throw refusal(file.path());
  }

  @Override
  public final @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts) {
    return null;
  }

  @Override
  public final void createDirectory(String path, @Nullable Access access) throws StoreException {
    throw refusal(path);
  }

  @Override
  public final void delete(String path) throws StoreException {
    throw refusal(path);
  }

  @Override
  public final boolean removeIfEmpty(String directory) throws StoreException {
    throw refusal(directory);
  }
}
