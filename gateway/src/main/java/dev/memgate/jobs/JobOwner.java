package dev.memgate.jobs;

import java.util.List;

/** A bean with background work. The scheduler asks it once, when the gateway starts; a command runs no jobs. */
public interface JobOwner {

    /** Those that also run at shutdown do so in this order. */
    List<Job> jobs();
}
