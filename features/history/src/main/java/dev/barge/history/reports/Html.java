package dev.barge.history.reports;

import dev.barge.history.text.Printable;
import java.util.Locale;

/** A page being built. Markup comes only from templates, and every value is escaped. */
final class Html {
  private final StringBuilder page = new StringBuilder();

  /** Adds a line, with a value in place of each {@code {}} in the template. */
  Html add(String template, Object... values) {
    int from = 0;
    for (Object value : values) {
      int slot = template.indexOf("{}", from);
      page.append(template, from, slot).append(escape(value));
      from = slot + 2;
    }
    page.append(template, from, template.length()).append('\n');
    return this;
  }

  private static String escape(Object value) {
    if (value instanceof Double number) {
      return String.format(Locale.ROOT, "%.1f", number);
    }
    return Printable.of(value.toString())
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }

  @Override
  public String toString() {
    return page.toString();
  }
}
