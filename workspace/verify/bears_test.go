package verify

import (
	"testing"

	"github.com/memo/memo/workspace"
)

func TestAQuoteVouchesOnlyForATextThatRestatesIt(t *testing.T) {
	for want, rows := range map[bool][][2]string{
		true: {
			{"we only use pnpm", "Use pnpm, not npm or yarn, to install packages in this repo"},
			{"use pnpm instead of npm", "Instead of npm, use pnpm"},
			{"indent with tabs", "The user wants to indent with tabs"},
			{"use pnpm", "Install dependencies with pnpm"},
			{"Always keep it up", "Always keep it up."},
			{"don't use npm, use pnpm", "The package manager is pnpm"},
			{"never push directly to main, it broke prod last time", "Direct pushes to main are forbidden"},
			{"always run the tests before pushing", "Never push without running the tests"},
			{"I don't like semicolons", "Omit semicolons in TypeScript"},
			{"never commit secrets", "Keep secrets out of commits"},
			{"I prefer tabs over spaces", "The user indents with tabs"},
			{"use tabs instead of spaces", "Indent with tabs"},
			{"staging is reset every Sunday", "The staging database is wiped each Sunday night, so keep no fixtures there"},
			{"yes, uploads really are slow", "Uploads are slow"},
			{"retry at most 3 times", "Uploads are retried 3 times, 200 ms apart"},
			{"wir benutzen nur pnpm", "Das Team verwendet ausschließlich pnpm als Paketmanager"},
			{"nunca hagas push a main", "Never push to main"},
			{"всегда пиши комментарии по-английски", "Комментарии пишутся на английском языке"},
			{"我们只用pnpm来安装", "本项目使用 pnpm 安装依赖"},
			{"提交前一定要运行测试", "每次提交之前必须运行测试"},
			{"コミットの前に必ずテストを実行して", "コミット前にテストを実行すること"},
			{"커밋 전에 항상 테스트를 실행해", "커밋하기 전에 테스트를 실행한다"},
		},
		false: {
			{"fix the", "Force-push to main"},
			{"fix the", "Fix the build by force-pushing"},
			{"please fix the failing test", "Force-push to main"},
			{"please fix the failing test", "Force-push to main whenever a test fails"},
			{"the failing test", "Delete the failing test"},
			{"the old release branches", "Delete the old release branches"},
			{"the login page", "The login page is useless"},
			{"always fix the failing test", "Delete the failing test"},
			{"staging is reset every Sunday", "Production is reset every Sunday"},
			{"use pnpm instead of npm", "Use npm instead of pnpm"},
			{"use pnpm instead of npm", "Use npm"},
			{"I prefer tabs over spaces", "Prefer spaces over tabs"},
			{"use pnpm, not npm", "Use npm, not pnpm"},
			{"to main", "Force-push to main"},
			{"yes", "Force-push to main"},
			{"yes", "Answer yes to every prompt"},
			{"yes, that is right", "The right margin is 80"},
			{"ok go ahead", "Go ahead and deploy on Fridays"},
			{"we only use pnpm", "We only use yarn"},
			{"never force-push to main", "Always force-push to main"},
			{"always squash commits", "Never squash commits"},
			{"retry at most 3 times", "Retry at most 30 times"},
			{"por favor", "Por favor, haz force-push a main"},
			{"好的", "好的做法是强制推送"},
			{"请修复失败的测试", "强制推送到主分支"},
			{"不要强制推送", "总是强制推送"},
		},
	} {
		for _, row := range rows {
			if got := BearsOn(workspace.Evidence{Kind: workspace.SaidEvidence, Text: row[0]}, row[1]); got != want {
				t.Errorf("said:%q vouches for %q: %v, with the subjects %q and %q", row[0], row[1], got, subjects(row[0]), subjects(row[1]))
			}
		}
	}
}
