/** Other tools' lists of files, which native options and dialects both read. */
@NullMarked
package dev.barge.cli.manifest;

import org.jspecify.annotations.NullMarked;
