/** Files whose copies have other bytes: recompressed files, and standard input. */
@NullMarked
package dev.barge.core.transform;

import org.jspecify.annotations.NullMarked;
