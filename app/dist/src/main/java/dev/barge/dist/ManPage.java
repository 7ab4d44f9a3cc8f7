package dev.barge.dist;

import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** The commands' help as roff. Picocli's own generator would need Asciidoctor, and so Ruby. */
final class ManPage {
  private final StringBuilder roff = new StringBuilder();

  private ManPage() {}

  static String of(CommandSpec top, String version) {
    ManPage page = new ManPage();
    page.request("TH BARGE 1 \"\" \"Barge " + version + "\"");
    page.request("nh");
    page.request("ad l");
    page.request("SH NAME");
    page.text(top.name() + " - " + String.join(" ", top.usageMessage().description()));
    page.request("SH SYNOPSIS");
    page.command(top);
    page.request("SH COMMANDS");
    for (CommandLine command : top.subcommands().values()) {
      CommandSpec spec = command.getCommandSpec();
      if (!spec.usageMessage().hidden()) {
        page.request("SS " + spec.name());
        page.text(spec.usageMessage().description());
        page.request("PP");
        page.command(spec);
      }
    }
    page.request("SH ENVIRONMENT");
    page.item("HADOOP_CONF_DIR", "The directory of core-site.xml and hdfs-site.xml.");
    page.item(
        "AWS_PROFILE, AWS_ENDPOINT_URL, ...", "Each vendor's own variables. See docs/stores.");
    page.item("BARGE_STATE_DIR", "Where ledgers and the history of jobs are kept.");
    page.item("BARGE_JAVA_HOME", "The Java to use.");
    page.item("BARGE_OPTS", "Options for Java, such as -Xmx2g.");
    page.request("SH SEE ALSO");
    page.text("The manual, which starts at README.md in Barge's directory.");
    return page.roff.toString();
  }

  private void command(CommandSpec spec) {
    request("B");
    text(spec.commandLine().getHelp().synopsis(0).strip().replaceAll("\\s+", " "));
    for (PositionalParamSpec operand : spec.positionalParameters()) {
      if (!operand.hidden()) {
        item(operand.paramLabel(), operand.description());
      }
    }
    for (OptionSpec option : spec.options()) {
      if (!option.hidden()) {
        String value =
            option.arity().max() == 0
                ? ""
                : option.arity().min() == 0
                    ? "[=" + option.paramLabel() + "]"
                    : " " + option.paramLabel();
        item(String.join(", ", option.names()) + value, option.description());
      }
    }
    text(spec.usageMessage().footer());
  }

  private void item(String term, String... description) {
    request("TP");
    request("B");
    text(term);
    text(description);
  }

  private void request(String request) {
    roff.append('.').append(request).append('\n');
  }

  /** Help texts are format strings. The escape in front keeps a line from being a request. */
  private void text(String... lines) {
    String plain = String.join("\n", lines).replace("%%", "%").replace("%n", "\n");
    for (String line : plain.lines().toList()) {
      if (line.isBlank()) {
        request("PP");
      } else {
        roff.append("\\&")
            .append(line.strip().replace("\\", "\\e").replace("-", "\\-"))
            .append('\n');
      }
    }
  }
}
