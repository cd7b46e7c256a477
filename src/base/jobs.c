#include "base/jobs.h"

#include "base/arena.h"
#include "base/ranks.h"
#include "base/status.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

enum { NEWS_ITEMS = 16, TICK_NS = 5000000, STACK_BYTES = 16 << 20, MOST_COUNTED = 4096 };

typedef struct pool pool;

/* A job under way on this rank. */
typedef struct {
    pool *owner;
    bool busy, threaded;
    pthread_t thread;
    int job;
    _Atomic double done;
    atomic_bool finished;
    halo_status status;
    halo_message message;
} worker;

/* What a rank tells the others. */
typedef struct {
    int threads, finished_count, finished[NEWS_ITEMS];
    double under_way; /* weight */
} news;

typedef struct {
    int threads; /* 0 until it starts */
    bool finished;
} job_state;

struct pool {
    const halo_job *jobs;
    int count;
    halo_job_work *work;
    void *context;
    halo_meter *meter;
    halo_ranks *ranks;

    /* The same on every rank. */
    job_state *states;
    int *idle; /* threads, of each rank */
    int first_waiting, finished_count;
    double weight, finished_weight, under_way;
    news *news;

    int threads;
    worker *workers; /* [threads] */
    atomic_bool stop;
    pthread_mutex_t lock;
    pthread_cond_t woken;
    bool has_news;
};

static halo_status report(pool *p, double under_way, halo_message *message) {
    return halo_meter_report(p->meter, (p->finished_weight + under_way) / p->weight, message);
}

static bool note_progress(const halo_progress *progress, void *user) {
    worker *w = user;
    pool *p = w->owner;
    w->done = progress->done;
    if (!w->threaded && report(p, progress->done * p->jobs[w->job].weight, &(halo_message){""}) != HALO_OK)
        p->stop = true;
    return !p->stop;
}

static void *do_job(void *user) {
    worker *w = user;
    pool *p = w->owner;
    omp_set_num_threads(p->states[w->job].threads);
    const halo_run_options options = {.progress = note_progress, .user = w};
    w->status = p->work(p->context, w->job, &(halo_meter){.options = &options, .to = 1}, &w->message);
    pthread_mutex_lock(&p->lock);
    w->finished = p->has_news = true;
    pthread_cond_signal(&p->woken);
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

/* A process with one thread stays on it, as a user's controller may expect. */
static void start(pool *p, int job) {
    worker *w = p->workers;
    while (w->busy)
        w++;
    *w = (worker){.owner = p, .busy = true, .threaded = p->ranks || p->threads > 1, .job = job};
    p->meter->activity = p->jobs[job].activity;
    if (!w->threaded) {
        do_job(w);
        return;
    }
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    if (pthread_create(&w->thread, &attributes, do_job, w) != 0) {
        w->status = halo_fail(&w->message, "cannot start a thread; give fewer with --threads");
        w->threaded = false;
        w->finished = true;
    }
    pthread_attr_destroy(&attributes);
}

static bool is_ready(const pool *p, int job) {
    return p->states[job].threads == 0 && (p->jobs[job].after < 0 || p->states[p->jobs[job].after].finished);
}

/* Jobs side by side waste nothing, so each gets one thread unless there are too few to go round. Lengthy jobs that
 * would leave threads idle in the last round get two in the first. */
static int threads_for(const pool *p, int job, int idle) {
    int ready = 0;
    for (int i = job; i < p->count && ready < MOST_COUNTED && p->jobs[i].lengthy == p->jobs[job].lengthy; i++)
        ready += is_ready(p, i);
    if (ready < idle)
        return idle / (ready > 0 ? ready : 1);
    return p->jobs[job].lengthy && ready % idle > 0 && 2 * (ready % idle) <= idle ? 2 : 1;
}

static void hand_out(pool *p) {
    while (p->first_waiting < p->count && p->states[p->first_waiting].threads > 0)
        p->first_waiting++;
    for (int job = p->first_waiting; job < p->count; job++) {
        if (!is_ready(p, job))
            continue;
        int idlest = 0, idle = 0;
        for (int rank = 0; rank < halo_ranks_count(p->ranks); rank++) {
            idle += p->idle[rank];
            idlest = p->idle[rank] > p->idle[idlest] ? rank : idlest;
        }
        if (idle == 0)
            return;
        const int wanted = threads_for(p, job, idle);
        p->idle[idlest] -= p->states[job].threads = wanted < p->idle[idlest] ? wanted : p->idle[idlest];
        if (idlest == halo_ranks_own(p->ranks))
            start(p, job);
    }
}

static void await_news(pool *p) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + TICK_NS) / 1000000000;
    until.tv_nsec = (until.tv_nsec + TICK_NS) % 1000000000;
    pthread_mutex_lock(&p->lock);
    if (!p->has_news)
        pthread_cond_timedwait(&p->woken, &p->lock, &until); /* NOLINT: waking early does no harm */
    p->has_news = false;
    pthread_mutex_unlock(&p->lock);
}

static void release(worker *w) {
    if (w->busy && w->threaded)
        pthread_join(w->thread, NULL);
    w->busy = false;
}

static halo_status collect(pool *p, news *own, halo_message *message) {
    *own = (news){0};
    for (worker *w = p->workers; w < p->workers + p->threads; w++) {
        if (w->busy && w->finished && own->finished_count < NEWS_ITEMS) {
            release(w);
            if (w->status != HALO_OK) {
                *message = w->message;
                return w->status;
            }
            own->finished[own->finished_count++] = w->job;
        } else if (w->busy) {
            own->under_way += w->done * p->jobs[w->job].weight;
        }
    }
    return report(p, p->under_way, message);
}

static halo_status exchange(pool *p, halo_message *message) {
    if (!halo_ranks_gather(p->ranks, p->news, sizeof *p->news))
        return halo_ranks_agree(p->ranks, HALO_FAILED, message);
    p->under_way = 0;
    for (int rank = 0; rank < halo_ranks_count(p->ranks); rank++) {
        const news *told = &p->news[rank];
        p->idle[rank] += told->threads;
        p->under_way += told->under_way;
        for (const int *job = told->finished; job < told->finished + told->finished_count; job++) {
            p->states[*job].finished = true;
            p->idle[rank] += p->states[*job].threads;
            p->finished_weight += p->jobs[*job].weight;
            p->finished_count++;
        }
    }
    return HALO_OK;
}

static halo_status coordinate(pool *p, halo_message *message) {
    int leaders_count = p->count;
    HALO_TRY(halo_ranks_share(p->ranks, &leaders_count, sizeof leaders_count, message));
    if (leaders_count != p->count)
        return halo_refuse(message, "it has other work than rank 0; give every machine the same files and program");
    news *own = &p->news[halo_ranks_own(p->ranks)];
    own->threads = p->threads;
    HALO_TRY(exchange(p, message));
    while (p->finished_count < p->count) {
        hand_out(p);
        await_news(p);
        HALO_TRY(collect(p, own, message));
        HALO_TRY(exchange(p, message));
    }
    return HALO_OK;
}

halo_status halo_jobs_run(const halo_job *jobs, int count, halo_job_work *work, void *context, halo_meter *meter,
                          halo_message *message) {
    pool p = {jobs,
              count,
              work,
              context,
              meter,
              meter->options->ranks,
              .threads = omp_get_max_threads(),
              .lock = PTHREAD_MUTEX_INITIALIZER,
              .woken = PTHREAD_COND_INITIALIZER};
    for (int i = 0; i < count; i++)
        p.weight += jobs[i].weight;
    halo_arena memory = {0};
    p.states = HALO_TAKE(&memory, job_state, count);
    p.idle = HALO_TAKE(&memory, int, halo_ranks_count(p.ranks));
    p.news = HALO_TAKE(&memory, news, halo_ranks_count(p.ranks));
    p.workers = HALO_TAKE(&memory, worker, p.threads);
    halo_status status = memory.failed ? halo_out_of_memory(message) : coordinate(&p, message);
    p.stop = true;
    status = halo_ranks_agree(p.ranks, status, message);
    for (int i = 0; p.workers && i < p.threads; i++)
        release(&p.workers[i]);
    halo_arena_free(&memory);
    return status;
}
