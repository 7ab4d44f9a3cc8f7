package dev.barge.acceptance.engines;

import java.io.IOException;

/** The embedded engine. */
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
