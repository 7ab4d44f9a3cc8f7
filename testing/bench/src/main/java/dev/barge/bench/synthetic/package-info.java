/** A store of millions of files that exist only as arithmetic. It runs inside Barge's process. */
@NullMarked
package dev.barge.bench.synthetic;

import org.jspecify.annotations.NullMarked;
