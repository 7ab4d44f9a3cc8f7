package dev.barge.core.write;

import dev.barge.core.runtime.Attempt;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Task;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Receipt;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.StoreException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Has the server copy a whole file. */
record ServerCopy(CopySpec order) implements Task<ServerCopy.Result> {
  /** The receipt is null if the server cannot. */
  record Result(@Nullable Receipt receipt) implements Serializable {}

  @Override
  public Result run(TaskGroup tasks, Meter meter) throws StoreException {
    return tasks.retrier().call(uri(), this::copy);
  }

  private Result copy(Attempt attempt) throws StoreException {
    Entry file = order.file();
    Attributes replacement = order.attributePolicy().replacement();
    if (replacement == null && order.attributePolicy().type().given() != null) {
      replacement = order.attributesIn(order.source().details(file));
    }
    attempt.expectServerWork(file.size());
    Attributes attributes = replacement == null ? null : order.newFile(replacement).attributes();
    Receipt receipt =
        order
            .target()
            .as(ServerSideCopy.class)
            .copy(order.source(), file, order.path(), attributes, order.precondition());
    attempt.moved(receipt != null ? file.size() : 0);
    return new Result(receipt);
  }

  @Override
  public String uri() {
    return order.targetUri();
  }

  @Override
  public Size size() {
    return new Size(1, order.file().size(), 0);
  }

  @Override
  public Size done(Result result) {
    return result.receipt() == null ? Size.NONE : size();
  }
}
