package org.partita.core.policy;

import java.util.Objects;
import org.partita.core.job.Job;
import org.partita.core.job.Owner;

/** The job attribute that fairshare counts usage by (fairshare_entity). */
public enum FairshareEntity {
    USER("euser"),
    GROUP("egroup"),
    GROUP_AND_USER("egroup:euser"),
    ACCOUNT("Account_Name"),
    PROJECT("project"),
    QUEUE("queue");

    /** As in PBS, the entity of jobs that give no account. */
    public static final String NONE = "none";

    private final String text;

    FairshareEntity(String text) {
        this.text = text;
    }

    public String text() {
        return text;
    }

    public String of(Job job) {
        Owner owner = job.spec().owner();
        return switch (this) {
            case USER -> owner.user();
            case GROUP -> owner.group();
            case GROUP_AND_USER -> owner.group() + ":" + owner.user();
            case ACCOUNT -> Objects.requireNonNullElse(job.spec().account(), NONE);
            case PROJECT -> job.spec().project();
            case QUEUE -> job.queue();
        };
    }
}
