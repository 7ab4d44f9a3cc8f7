package dev.barge.cli.log;

import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.simple.SimpleLogger;
import org.slf4j.simple.SimpleLoggerFactory;
import org.slf4j.simple.SimpleServiceProvider;

/** SLF4J's simple binding, whose loggers also write to the {@link LogFile} while one is open. */
public final class Logging extends SimpleServiceProvider {
  /** It warns on every start. */
  static final String NOISY = "org.apache.hadoop.util.NativeCodeLoader";

  static volatile @Nullable LogFile file;

  private final ILoggerFactory loggers =
      new SimpleLoggerFactory() {
        @Override
        protected Logger createLogger(String name) {
          return new TeeLogger(name);
        }
      };

  /** Must run before anything logs. Even when verbose only warnings show, since more holds keys. */
  public static void configure(boolean verbose) {
    // Named, so that it wins over the plain binding, and no jar is searched.
    System.getProperties().putIfAbsent("slf4j.provider", Logging.class.getName());
    // Both sides open their stores at once, and SLF4J warns if one logs while the other starts it.
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    System.setProperty(SimpleLogger.DEFAULT_LOG_LEVEL_KEY, verbose ? "warn" : "off");
    System.setProperty(SimpleLogger.LOG_KEY_PREFIX + NOISY, "off");
    // The terminal has the same in the command's own words.
    System.setProperty(SimpleLogger.LOG_KEY_PREFIX + "dev.barge", "off");
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    return loggers;
  }

  private static final class TeeLogger extends SimpleLogger {
    private static final long serialVersionUID = 1;

    TeeLogger(String name) {
      super(name);
    }

    @Override
    protected boolean isLevelEnabled(int level) {
      LogFile open = file;
      return super.isLevelEnabled(level) || (open != null && open.keeps(name, level));
    }

    @Override
    protected void handleNormalizedLoggingCall(
        Level level, Marker marker, String pattern, Object[] arguments, Throwable cause) {
      if (super.isLevelEnabled(level.toInt())) {
        super.handleNormalizedLoggingCall(level, marker, pattern, arguments, cause);
      }
      LogFile open = file;
      if (open != null) {
        open.write(
            level,
            name,
            String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments)),
            cause);
      }
    }
  }
}
