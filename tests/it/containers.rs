//! The real image, as three replicas behind HAProxy. `BUILD_IMAGE` and `PROXY_IMAGE` name the base
//! images; `docker/stand-ins.sh` makes one that serves for both. `PROFILE=dev` builds sooner.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use calltheme::Options;
use serde_json::Value;

use crate::server::eventually;
use crate::support::{MODELS, SAMPLES, Scratch, train};

struct Compose {
    models: Scratch,
    port: u16,
}

impl Compose {
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new("docker-compose");
        command
            .args(["-f", "docker/compose.yaml", "-p", "calltheme-test"])
            .args(arguments.split(' '));
        command
            .env("MODELS", self.models.path(""))
            .env("PORT", self.port.to_string())
            .env("CALLTHEME_API_KEY", "test");
        command
    }

    fn run(&self, arguments: &str) -> String {
        output(self.command(arguments))
    }

    fn wait_until_healthy(&self, replica: &str) {
        eventually(|| {
            self.command(&format!("exec -T {replica} /calltheme health"))
                .output()
                .unwrap()
                .status
                .success()
        });
        // The proxy checks twice a second.
        std::thread::sleep(Duration::from_secs(3));
    }
}

impl Drop for Compose {
    fn drop(&mut self) {
        _ = self.command("down --timeout 1").output();
    }
}

fn output(mut command: Command) -> String {
    let output = command.output().unwrap();
    let [out, err] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?}: {out}{err}");
    out
}

#[test]
#[ignore = "needs Docker, BUILD_IMAGE and PROXY_IMAGE"]
fn no_request_fails_through_a_restart_a_swap_and_a_crash() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let compose = Compose { models: Scratch::new(), port };
    // The new one holds an encoder, which the image must be able to run.
    let (old, new) = (&MODELS[1], &train(&SAMPLES, crate::encoder::tiny_settings()));
    std::fs::set_permissions(
        compose.models.path(""),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    old.save(compose.models.path("model.bin")).unwrap();
    compose.run("build a");
    let mut inspect = Command::new("docker");
    inspect.args(["image", "inspect", "--format", "{{.Size}}", "calltheme"]);
    let size: u64 = output(inspect).trim().parse().unwrap();
    assert!(size < 40_000_000, "{size}");
    compose.run("up -d --no-build");
    compose.wait_until_healthy("c");

    let (is_over, answered, started) =
        (AtomicBool::new(false), Mutex::new(BTreeMap::new()), Instant::now());
    let client = || {
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        for call in SAMPLES
            .iter()
            .cycle()
            .take_while(|_| !is_over.load(Relaxed) && started.elapsed().as_secs() < 240)
        {
            let request = agent
                .post(format!("http://127.0.0.1:{port}/v1/classify"))
                .header("authorization", "Bearer test");
            let text = request
                .send(serde_json::to_vec(call).unwrap())
                .unwrap()
                .body_mut()
                .read_to_string()
                .unwrap();
            let version = serde_json::from_str::<Value>(&text).unwrap()["model_version"].clone();
            let model = [old, new].into_iter().find(|model| version == model.version()).unwrap();
            assert_eq!(
                text,
                serde_json::to_string(&model.classify(call, &Options::default()).unwrap()).unwrap()
            );
            *answered.lock().unwrap().entry(model.version()).or_insert(0) += 1;
            std::thread::sleep(Duration::from_millis(2));
        }
    };
    std::thread::scope(|scope| {
        (0..4).for_each(|_| _ = scope.spawn(client));
        for replica in ["a", "b", "c"] {
            compose.run(&format!("restart {replica}"));
            compose.wait_until_healthy(replica);
        }
        new.save(compose.models.path("model.bin")).unwrap();
        eventually(|| answered.lock().unwrap().contains_key(new.version()));
        compose.run("kill b");
        std::thread::sleep(Duration::from_secs(5));
        is_over.store(true, Relaxed);
    });
    let answered = answered.into_inner().unwrap();
    println!("an image of {size} bytes answered {answered:?}");
    assert!(answered.len() == 2 && answered.values().all(|&calls| calls > 100));
}
