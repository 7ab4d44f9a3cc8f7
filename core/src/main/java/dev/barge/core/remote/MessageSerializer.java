package dev.barge.core.remote;

import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns messages into bytes and back. Only a holder of the job's ticket can send any. */
final class MessageSerializer {
  private static final ObjectInputFilter OWN_CLASSES =
      ObjectInputFilter.Config.createFilter(
          "dev.barge.**;java.io.IOException;java.lang.*;java.util.**;java.time.**;!*");
  private static final int MAX_CAUSES = 8;

  private final StoreFunction<Object, Object> outgoing;
  private final StoreFunction<Object, Object> incoming;

  MessageSerializer(
      StoreFunction<Object, Object> outgoing, StoreFunction<Object, Object> incoming) {
    this.outgoing = outgoing;
    this.incoming = incoming;
  }

  byte[] serialize(List<Message> messages) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new Output(bytes)) {
      out.writeObject(messages.toArray(new Message[0]));
    }
    return bytes.toByteArray();
  }

  @SuppressWarnings("BanSerializableRead") // The sender is authenticated, and classes are filtered.
  List<Message> deserialize(byte[] bytes) throws IOException {
    try (ObjectInputStream in = new Input(bytes)) {
      return List.of((Message[]) in.readObject());
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }

  /** A library's exception may be of a class that the other side lacks, or may hold anything. */
  private static Exception plain(Throwable foreign, int depth) {
    Throwable cause = foreign.getCause();
    Exception plain =
        new Exception(
            foreign.toString(),
            cause == null || depth == MAX_CAUSES ? null : plain(cause, depth + 1));
    plain.setStackTrace(foreign.getStackTrace());
    return plain;
  }

  private final class Output extends ObjectOutputStream {
    Output(OutputStream bytes) throws IOException {
      super(bytes);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object object) throws StoreException {
      return object instanceof Throwable thrown
              && !thrown.getClass().getName().startsWith("dev.barge.")
          ? plain(thrown, 0)
          : outgoing.apply(object);
    }
  }

  private final class Input extends ObjectInputStream {
    /** The class of the store that this process has just put in a placeholder's place. */
    private @Nullable Class<?> resolvedStoreClass;

    Input(byte[] bytes) throws IOException {
      super(new ByteArrayInputStream(bytes));
      setObjectInputFilter(this::check);
      enableResolveObject(true);
    }

    /** Java asks about a replacement too, and a store may be of anyone's package. */
    private ObjectInputFilter.Status check(ObjectInputFilter.FilterInfo info) {
      Class<?> allowed = resolvedStoreClass;
      resolvedStoreClass = null;
      return allowed != null && allowed.equals(info.serialClass())
          ? ObjectInputFilter.Status.ALLOWED
          : OWN_CLASSES.checkInput(info);
    }

    @Override
    protected Object resolveObject(Object object) throws StoreException {
      Object resolved = incoming.apply(object);
      resolvedStoreClass = resolved instanceof Store ? resolved.getClass() : null;
      return resolved;
    }
  }
}
