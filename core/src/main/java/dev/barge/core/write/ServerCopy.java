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
record ServerCopy(CopySpec spec) implements Task<ServerCopy.Result> {
  /** The receipt is null if the server cannot. */
  record Result(@Nullable Receipt receipt) implements Serializable {}

  @Override
  public Result run(TaskGroup tasks, Meter meter) throws StoreException {
    return tasks.call(uri(), this::copy);
  }

  private Result copy(Attempt attempt) throws StoreException {
    Entry file = spec.file();
    Attributes replacement = spec.write().attributePolicy().replacement();
    if (replacement == null && spec.write().attributePolicy().type().given() != null) {
      replacement = spec.attributesIn(spec.source().details(file));
    }
    attempt.expectServerWork(file.size());
    Attributes attributes = replacement == null ? null : spec.newFile(replacement).attributes();
    Receipt receipt =
        spec.target()
            .as(ServerSideCopy.class)
            .copy(
                spec.source(), file, spec.write().path(), attributes, spec.write().precondition());
    attempt.moved(receipt != null ? file.size() : 0);
    return new Result(receipt);
  }

  @Override
  public String uri() {
    return spec.write().uri();
  }

  @Override
  public Size size() {
    return new Size(1, spec.file().size(), 0);
  }

  @Override
  public Size done(Result result) {
    return result.receipt() == null ? Size.NONE : size();
  }
}
