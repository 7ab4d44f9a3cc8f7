/** A server that speaks just enough S3 to cost next to nothing, so that a row sees the client. */
@NullMarked
package dev.barge.bench.sink;

import org.jspecify.annotations.NullMarked;
