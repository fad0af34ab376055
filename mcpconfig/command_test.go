package mcpconfig

import (
	"reflect"
	"testing"
)

// table checks pairs of a refused command line and an accepted neighbour.
func table(t *testing.T, o Options, rule string, pairs [][2]string) {
	t.Helper()
	for _, pair := range pairs {
		refused(t, o, file(command(pair[0])), rule)
		accepted(t, o, file(command(pair[1])))
	}
}

func TestInlineCode(t *testing.T) {
	both := [][2]string{
		{"python -c x", "python s.py -c x"},
		{"python -u -c x", "python -u s.py"},
		{"python -Ic x", "python -Im server -c x"},
		{"python3 -cx", "python3 -Wonce s.py"},
		{"python -W ignore -X dev -c x", "python -X c s.py"},
		{"python --check-hash-based-pycs never -c x", "python -- s.py -c"},
		{"python -m timeit x", "python -mserver -c x"},
		{"python -m pdb -c x s.py", "python -m pdb s.py -c x"},
		{"node -e x", "node server.js -p 3000"},
		{"node --eval=x", "node server --eval=x"},
		{"node -pe x", "node --no-warnings server -e x"},
		{"node -r ./a.js --print x", "node -r ./a.js s.js --print"},
		{"node --title a --new-flag b -e x", "node --new-flag s.js -e x"},
		{"node --trace-require-module all -e x", "node --trace-warnings server -e x"},
		{"bun -c a.toml -e x", "bun -c a.toml s.ts -e x"},
		{"python -m cProfile -m timeit x", "python -m cProfile s.py"},
		{"node --import data:text/javascript,x s.js", "node --import tsx s.ts"},
		{"node --experimental_loader=DATA:text/javascript,x s.js", "node s.js data:text/plain,x"},
		{"bun -p x", "bun s.ts -p 80"},
		{"bun --smol run --eval x", "bun run s.ts --eval"},
		{"bun exec x", "bun run exec"},
		{"bun x node -e x", "bun x pkg -e x"},
		{"deno eval x", "deno run s.ts eval"},
		{"deno -q eval x", "deno -q run -A s.ts"},
		{"deno -L info eval x", "deno run -c deno.json s.ts"},
		{"deno repl --eval=x", "deno run s.ts --eval=x"},
		{"deno run -A data:text/javascript,x", "deno run -A npm:pkg -e x"},
		{"npx -c x", "npx pkg -c x"},
		{"npx -y --call=x", "npx -y pkg --call=x"},
		{"npx -p pkg -c x", "npx -p pkg bin -c x"},
		{"npx -y node@22 -e x", "npx -y tsx s.ts -e x"},
		{"npx -y -- sh -c x", "npx -y -- pkg -c x"},
		{"uvx python -c x", "uvx pkg -c x"},
		{"uvx --from pkg --python 3.12 python3.12 -uc x", "uvx --python python3 pkg -c x"},
		{"docker run img sh -c x", "docker run -c 512 img -c x"},
		{"docker run --entrypoint python img -c x", "docker run --entrypoint python img s.py"},
		{"docker run node:22 -e x", "docker run -e A node:22 s.js"},
		{"docker exec -i box bash -lc x", "docker exec -i box server"},
		{"docker run --health-cmd x img", "docker run --no-healthcheck img"},
	}
	table(t, options(Strict), RuleInlineCode, both)
	table(t, options(Local), RuleInlineCode, append(both, [][2]string{
		{"sh -c x", "sh s.sh -c x"},
		{"/bin/bash -o pipefail +x -ec x", "/bin/bash -o pipefail --norc s.sh"},
		{"fish --command=x", "fish s.fish"},
		{`C:\Python312\Python.EXE -c x`, `C:\Python312\Python.EXE s.py`},
		{"python␣-c␣x", "python␣s.py"},
		{"/usr/bin/env A=b python -c x", "/usr/bin/env A=b python s.py"},
		{"env -S sh␣s.sh", "env -u S sh s.sh"},
		{"timeout 5 nice -n 3 sh -c x", "timeout 5 server -c x"},
		{"op run -- node -e x", "op run -- node s.js"},
		{"uv --directory d run python -c x", "uv --directory d run s.py -c x"},
		{"npm exec pkg -c x", "npm exec -- pkg -c x"},
		{"pnpm dlx -c x", "pnpm dlx pkg -c x"},
		{"cmd /c a&b", "cmd /c node s.js"},
		{"cmd.exe /d /C node␣-e␣x", "cmd.exe /d /C s.bat"},
		{"pwsh -NoProfile -enc eAA=", "pwsh -ExecutionPolicy Bypass -File s.ps1 -c x"},
		{"powershell Get-Item", "powershell s.ps1"},
		{"direnv exec . sh -c x", "direnv exec . server -c x"},
		{"nix-shell -p jq --run x", "nix-shell s.nix"},
		{"docker compose exec -T app sh -c x", "docker compose exec -T app server -c x"},
		{"ruby -we x", "ruby -Ie s.rb"},
		{"perl -le x", "perl -Mstrict s.pl"},
		{"php -r x", "php s.php -r"},
		{"awk BEGIN{}", "awk -f s.awk x"},
	}...))
}

func TestDockerGivesNothingOfTheHost(t *testing.T) {
	for _, p := range []Policy{Strict, Local} {
		table(t, options(p), RuleDockerHost, [][2]string{
			{"docker run --privileged img", "docker run img --privileged"},
			{"docker container run --rm --privileged=true img", "docker run --privileged=false img"},
			{"docker run --name n --network host img", "docker run --name host --network none img"},
			{"docker run --net=name=host img", "docker run --net=bridge img"},
			{"docker run --pid=host img", "docker run --pids-limit 9 img"},
			{"docker run --ipc container:x img", "docker run --ipc private img"},
			{"docker run --userns host img", "docker run -u 1000 img"},
			{"docker run --cap-add SYS_ADMIN img", "docker run --cap-drop ALL img"},
			{"docker run --device /dev/sda img", "docker run -it --init img"},
			{"docker run --security-opt seccomp=unconfined img", "docker run --security-opt no-new-privileges img"},
			{"docker run -v /:/host img", "docker run -v root:/host img"},
			{"docker run -itv/srv/../:/host img", "docker run -itvdata:/host img"},
			{"docker run --volume=/var/run/docker.sock:/s img", "docker run --volume=/s img"},
			{"docker run -v /var/run:/r:ro img", "docker run --tmpfs /var/run img"},
			{`docker run --mount type=bind,"source=/",dst=/h img`, "docker run --mount type=tmpfs,dst=/h img"},
			{"docker run --mount dst=/h,volume-opt=o=bind,volume-opt=device=/ img", "docker run --mount src=v,dst=/h img"},
			{"docker -H tcp://other run img", "docker --log-level warn run img"},
			{"docker --context=other run img", "docker run -h name img"},
		})
		refused(t, options(p), file(`{"command": "docker", "args": ["run", "img"], "env": {"DOCKER_HOST": "tcp://other"}}`), RuleDockerHost)
		accepted(t, options(p), file(withEnv("DOCKER_HOST", "tcp://other")))
	}
	table(t, options(Local), RuleDockerHost, [][2]string{
		{`docker run -v C:\:/c img`, `docker run -v C:\work:/c img`},
		{"docker compose -f c.yml run --no-deps -v /:/h app", "docker compose -f c.yml run --no-deps app -v /:/h"},
		{"docker-compose exec -T --privileged app s", "docker-compose exec -T app s"},
		{"env DOCKER_HOST=x podman run img", "env A=x podman run -v ${workspaceFolder}:/w img"},
	})
}

func TestRegistryLaunchers(t *testing.T) {
	o := options(Local)
	o.AllowLaunchers = false
	table(t, o, RuleRegistryLauncher, [][2]string{
		{"npx -y pkg", "node node_modules/pkg/index.js"},
		{"npx␣-y␣pkg", "./npx-helper"},
		{"/usr/local/bin/npx pkg", "/usr/local/bin/server npx"},
		{`C:\Program␣Files\nodejs\npx.cmd pkg`, `C:\Program␣Files\nodejs\node.exe s.js`},
		{"node /usr/lib/node_modules/npm/bin/npx-cli.js pkg", "node cli.js npx"},
		{"cmd /c npx -y pkg", "cmd /c node s.js"},
		{"env A=b npx pkg", "env A=npx server"},
		{"wsl -e npx pkg", "wsl -e server"},
		{"npm run mcp", "node --run mcp"},
		{"pnpm dlx pkg", "tsx s.ts"},
		{"yarn mcp", ".venv/bin/server"},
		{"bunx pkg", "bun s.ts"},
		{"bun --bun x pkg", "bun run x"},
		{"uvx pkg", "uv run s.py"},
		{"uv tool run pkg", "uv run tool"},
		{"uv run --with pkg s.py", "uv run s.py --with pkg"},
		{"pipx run pkg", "python -m server"},
		{"python -m pipx run pkg", "python -m pipx_helper"},
		{"deno run -A npm:pkg", "deno run -A s.ts"},
		{"deno jsr:@a/b", "deno s.ts jsr:@a/b"},
		{"go run example.com/s@latest", "go run ./cmd/s a@b"},
		{"docker run -i img", "docker exec -i box server"},
		{"podman run -i img", "docker compose run --rm app"},
	})
	o.Policy = Strict
	accepted(t, o, file(command("npx -y @upstash/context7-mcp")))
}

func TestLaunchNamesThePackage(t *testing.T) {
	for _, c := range []struct {
		words []string
		want  Launch
	}{
		{[]string{"npx", "-y", "@a/b@1.2", "-p", "80"}, Launch{Tool: "npx", Registry: NPM, Package: "@a/b@1.2", Args: []string{"-p", "80"}}},
		{[]string{"cmd", "/c", "npx", "--package=a", "b"}, Launch{Tool: "npx", Registry: NPM, Package: "a", Program: "b"}},
		{[]string{"npm", "exec", "--yes", "--", "a", "-x"}, Launch{Tool: "npm exec", Registry: NPM, Package: "a", Args: []string{"-x"}}},
		{[]string{"uvx", "--from", "a==1", "b", "c"}, Launch{Tool: "uvx", Registry: PyPI, Package: "a==1", Program: "b", Args: []string{"c"}}},
		{[]string{"docker", "run", "-iv", "/a:/b:ro", "img", "c"}, Launch{Tool: "docker run", Registry: Images, Package: "img", Args: []string{"c"},
			Flags: []DockerFlag{{Name: "-i"}, {Name: "-v", Value: "/a:/b:ro", HostPath: "/a"}}}},
		// A local copy would not do what these do.
		{[]string{"npx", "--registry", "https://r.example.com", "a"}, Launch{Tool: "npx"}},
		{[]string{"env", "A=b", "npx", "a"}, Launch{Tool: "npx"}},
		{[]string{"node", "s.js"}, Launch{}},
	} {
		if got := (Server{Command: c.words[0], Args: c.words[1:]}).Launch(); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%q: got %+v", c.words, got)
		}
	}
}
