package dev.barge.core.format;

import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Looks for the {@link Formats} once, when this class is first used. */
final class FormatsHolder {
  static final @Nullable Formats FORMATS =
      ServiceLoader.load(Formats.class, Formats.class.getClassLoader()).findFirst().orElse(null);

  private FormatsHolder() {}
}
