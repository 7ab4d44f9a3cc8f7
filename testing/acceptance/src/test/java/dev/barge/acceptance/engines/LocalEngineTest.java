package dev.barge.acceptance.engines;

import java.io.IOException;
import org.junit.jupiter.api.Tag;

/** The embedded engine. */
@Tag("slow")
class LocalEngineTest extends EngineContract {
  @Override
  Framework framework() {
    return null;
  }

  @Override
  Framework another() throws IOException {
    return YarnFramework.shared();
  }
}
