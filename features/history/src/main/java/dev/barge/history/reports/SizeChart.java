package dev.barge.history.reports;

import dev.barge.history.records.SizeHistogram;
import dev.barge.history.text.Units;
import java.util.List;

/** The page's histogram: a table, with bars in SVG since backgrounds are not printed. */
final class SizeChart {
  private SizeChart() {}

  static void addTo(Html page, List<SizeHistogram.Bin> bins) {
    page.add("<h2>File sizes</h2>");
    List<SizeHistogram.Bin> used = bins.stream().filter(bin -> bin.files() > 0).toList();
    if (used.isEmpty()) {
      page.add("<p class=\"note\">No files.</p>");
      return;
    }
    long mostFiles = used.stream().mapToLong(SizeHistogram.Bin::files).max().orElseThrow();
    long mostBytes = used.stream().mapToLong(SizeHistogram.Bin::bytes).max().orElseThrow();
    page.add("<table class=\"sizes\"><tr><th>Size</th><th class=\"number\">Files</th><td></td>");
    page.add("<th class=\"number\">Bytes</th><td></td></tr>");
    for (int i = bins.indexOf(used.get(0)); i <= bins.indexOf(used.get(used.size() - 1)); i++) {
      SizeHistogram.Bin bin = bins.get(i);
      page.add("<tr><td>{}</td>", range(bins, i));
      addBar(page, Units.count(bin.files()), bin.files(), mostFiles);
      addBar(page, Units.bytes(bin.bytes()), bin.bytes(), mostBytes);
      page.add("</tr>");
    }
    page.add("</table>");
  }

  private static String range(List<SizeHistogram.Bin> bins, int index) {
    if (index == 0) {
      return "empty";
    }
    String from = Units.bytes(bins.get(index).from());
    String range =
        index + 1 == bins.size()
            ? from + " and more"
            : from + " to " + Units.bytes(bins.get(index + 1).from());
    return range.replace(".0", "");
  }

  private static void addBar(Html page, String label, long value, long most) {
    page.add(
        "<td class=\"number\">{}</td><td class=\"bar\"><svg aria-hidden=\"true\">"
            + "<rect width=\"{}%\" height=\"100%\"/></svg></td>",
        label, value <= 0 ? 0.0 : Math.max(0.5, 100.0 * value / most));
  }
}
