/** The job history, reports and metrics. */
@NullMarked
package dev.barge.cli.records;

import org.jspecify.annotations.NullMarked;
