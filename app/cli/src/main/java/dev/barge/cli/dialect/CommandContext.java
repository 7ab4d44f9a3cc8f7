package dev.barge.cli.dialect;

import dev.barge.core.Listener;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a dialect has of the command around it. */
public interface CommandContext {
  Map<String, String> environment();

  Secrets secrets();

  /** What {@code hadoop jar} or {@code spark-submit} was told, if one of them started this. */
  @Nullable Map<String, String> inheritedSettings() throws StoreException;

  /** Has any secret in these native words hidden from now on. */
  void hideSecretsIn(List<String> words);

  /** One word of a native command, as it may be shown. */
  String withoutSecrets(String word);

  /** Takes the values of {@code --log-file} and {@code --log-level}. */
  void openLog(String command, @Nullable String file, @Nullable String level) throws StoreException;

  /** A line for standard output. */
  void print(String line);

  /** A line for standard error. */
  void message(String line);

  void error(StoreException failure);

  /**
   * Runs a native job, and returns its exit code.
   *
   * @throws StoreException if the job is refused
   */
  int run(List<String> words, Map<String, String> environment, Listener listener)
      throws StoreException;
}
